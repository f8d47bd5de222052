package dev.gyre.tool;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the model knows of a file.
 *
 * @param path the real path
 * @param fingerprint differs whenever the content does
 * @param view the lines that still stand in the model's context, if any
 */
public record FileState(
        Path path, String fingerprint, @Nullable Lines view) {
    /** A range of lines, counted from 1, with both ends included. */
    public record Lines(long first, long last) {}

    public FileState outOfView() {
        return view == null ? this : new FileState(path, fingerprint, null);
    }
}
