package dev.gyre.cli.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the process's standard streams are connected to. */
public final class StandardStreams {
    private static final int TYPE_MASK = 0xF000;
    private static final int DEVICE = 0x2000;
    private static final int SOCKET = 0xC000;

    private StandardStreams() {}

    /** Returns whether input is a terminal or another device, such as {@code /dev/null}. */
    public static boolean inputIsDevice() {
        return typeOf("/dev/fd/0") == DEVICE;
    }

    public static boolean inputIsSocket() {
        return typeOf("/dev/fd/0") == SOCKET;
    }

    public static boolean outputIsDevice() {
        return typeOf("/dev/fd/1") == DEVICE;
    }

    private static int typeOf(String stream) {
        try {
            return (int) Files.getAttribute(Path.of(stream), "unix:mode") & TYPE_MASK;
        } catch (IOException closed) {
            return DEVICE;
        }
    }
}
