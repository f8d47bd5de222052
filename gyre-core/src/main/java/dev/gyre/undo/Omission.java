package dev.gyre.undo;

import java.nio.file.Path;

/**
 * A file or folder that undo leaves as it is.
 *
 * @param reason in words for a user
 */
public record Omission(Path path, String reason) {}
