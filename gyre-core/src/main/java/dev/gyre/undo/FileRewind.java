package dev.gyre.undo;

import java.nio.file.Path;
import java.util.List;

/**
 * What taking the files back to a checkpoint did, or in a preview would do.
 *
 * @param restored each change leads from the file as it was before the rewind to the file at the checkpoint
 * @param conflicts files that someone else may have changed too. They are kept, unless the rewind is forced.
 * @param missing files whose saved copy is gone or damaged. They are always kept, and fail a rewind that is not forced.
 * @param notCovered what may have changed, but was never saved
 */
public record FileRewind(
        List<FileChange> restored, List<Omission> conflicts, List<Path> missing, List<Omission> notCovered) {
    /** A rewind that leaves the files alone. */
    public static final FileRewind NONE = new FileRewind(List.of(), List.of(), List.of(), List.of());

    public FileRewind {
        restored = List.copyOf(restored);
        conflicts = List.copyOf(conflicts);
        missing = List.copyOf(missing);
        notCovered = List.copyOf(notCovered);
    }

    public List<Path> filesChanged() {
        return restored.stream().map(FileChange::path).toList();
    }

    public int insertions() {
        return restored.stream().mapToInt(FileChange::insertions).sum();
    }

    public int deletions() {
        return restored.stream().mapToInt(FileChange::deletions).sum();
    }
}
