package dev.gyre.session;

import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Named byte strings. A name is 1 to 128 letters, digits, dots, dashes or underscores. Thread-safe. */
public interface Blobs {
    /** Stores or replaces a blob, whole or not at all. */
    void put(String name, InputStream content);

    Optional<InputStream> open(String name);

    /** Returns whether the blob is there, and if so marks it as used now. */
    boolean touch(String name);

    /** Deletes the blobs last used before a time, then the longest unused until the rest fit in {@code maxBytes}. */
    void prune(Instant usedBefore, long maxBytes);

    /** Returns the local folder that holds each blob as a file of its name, if this store is such a folder. */
    default Optional<Path> folder() {
        return Optional.empty();
    }
}
