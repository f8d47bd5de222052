package dev.gyre.undo;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * What Gyre changed between one user message and the next.
 *
 * @param files in the order of their first change. A file that someone else changed in between comes once for each stretch.
 * @param notCovered what may have changed as well, with no record of how
 */
public record TurnChanges(Checkpoint checkpoint, List<FileChange> files, List<Omission> notCovered) {
    public TurnChanges {
        files = List.copyOf(files);
        notCovered = List.copyOf(notCovered);
    }

    public int insertions() {
        return files.stream().mapToInt(FileChange::insertions).sum();
    }

    public int deletions() {
        return files.stream().mapToInt(FileChange::deletions).sum();
    }

    /** Returns the diffs of all files as one text. */
    public String diff() {
        return files.stream().map(FileChange::diff).collect(joining());
    }

    /** Returns one line, such as {@code 2 files changed, +10 -3}. */
    public String summary() {
        long count = files.stream().map(FileChange::path).distinct().count();
        return count + (count == 1 ? " file" : " files") + " changed, +" + insertions() + " -" + deletions();
    }
}
