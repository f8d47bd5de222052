package dev.gyre.internal.file;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file's bytes, which can be read any number of times. */
@FunctionalInterface
public interface Content {
    /** The most that is read at once and kept, as opening a small file again costs more than going through it. */
    int MAX_BYTES_KEPT = 256 * 1024;

    InputStream open() throws IOException;

    static Content of(byte[] bytes) {
        return () -> new ByteArrayInputStream(bytes);
    }

    static Content of(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(MAX_BYTES_KEPT);
            return start.length < MAX_BYTES_KEPT ? of(start) : () -> Files.newInputStream(file);
        }
    }
}
