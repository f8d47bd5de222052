package dev.gyre.undo;

import java.nio.file.Path;

/**
 * A change to one file or symbolic link.
 *
 * @param inferred whether it was only seen to happen while a command ran, and so may be someone else's work
 * @param diff in the unified format, or one line that says why there is none
 */
public record FileChange(Path path, Kind kind, boolean inferred, int insertions, int deletions, String diff) {
    /** What becomes of the file. */
    public enum Kind {
        CREATED,
        MODIFIED,
        DELETED
    }
}
