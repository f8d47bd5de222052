package dev.gyre.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.support.Texts;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file of output that stops growing at a cap. It never throws, but remembers what went wrong. For one thread. */
final class OutputFile {
    static final int MAX_BYTES = 64 * 1024 * 1024;

    private @Nullable Path path;
    private @Nullable OutputStream stream;
    private @Nullable String failure;
    private long offered;

    OutputFile(Supplier<Path> newFile) {
        try {
            path = newFile.get();
            stream = new FileOutputStream(path.toFile()); // unlike a channel, it survives an interrupt
        } catch (IOException | RuntimeException e) {
            failure = Texts.describe(e);
        }
    }

    void write(byte[] bytes, int length) {
        long room = MAX_BYTES - offered;
        offered += length;
        if (stream == null || failure != null || room < 0) {
            return;
        }
        try {
            stream.write(bytes, 0, (int) Math.min(room, length));
            if (length > room) {
                stream.write("\n[This file is full. Later output is not in it.]\n".getBytes(UTF_8));
            }
        } catch (IOException e) {
            failure = Texts.describe(e);
        }
    }

    void close() {
        try {
            if (stream != null) {
                stream.close();
            }
        } catch (IOException e) {
            failure = Texts.describe(e);
        }
    }

    /** Says where the output is, or why it is not. */
    String whereabouts() {
        if (failure != null) {
            return "The output could not be saved: " + failure;
        }
        return offered > MAX_BYTES
                ? "The first " + (MAX_BYTES >> 20) + " MiB of the output are in " + path
                : "The whole output is in " + path;
    }

    boolean failed() {
        return failure != null;
    }
}
