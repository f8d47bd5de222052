package dev.gyre.internal.undo;

import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.FileChange;
import dev.gyre.undo.Omission;
import dev.gyre.undo.TurnChanges;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sums up the steps of one turn. For one use. */
final class Attribution {
    private final Path root;
    private final Copies copies;
    private final Map<String, List<Stretch>> byPath = new LinkedHashMap<>();

    /** Changes to one file with nobody else's in between. */
    private record Stretch(Version before, Version after, boolean inferred) {}

    Attribution(Path root, Copies copies) {
        this.root = root;
        this.copies = copies;
    }

    TurnChanges of(Checkpoint checkpoint, List<Step> steps) {
        Map<String, Omission> notCovered = new TreeMap<>();
        for (Step step : steps) {
            for (Change change : step.source() == Step.Source.REWIND ? List.<Change>of() : step.changes()) {
                if (change.after().isKnown()) {
                    add(change, step.inferred());
                } else {
                    notCovered.put(
                            change.path(),
                            new Omission(
                                    root.resolve(change.path()), change.after().value()));
                }
            }
        }
        List<FileChange> files = new ArrayList<>();
        byPath.forEach((path, stretches) -> {
            for (Stretch stretch : stretches) {
                Change change = new Change(path, stretch.before, stretch.after);
                if (Diffs.isShown(change)) {
                    files.add(Diffs.describe(
                            root,
                            change,
                            stretch.inferred,
                            Diffs.content(copies, stretch.before),
                            Diffs.content(copies, stretch.after)));
                }
            }
        });
        return new TurnChanges(checkpoint, files, List.copyOf(notCovered.values()));
    }

    private void add(Change change, boolean inferred) {
        List<Stretch> stretches = byPath.computeIfAbsent(change.path(), path -> new ArrayList<>());
        Version last = stretches.isEmpty() ? null : stretches.getLast().after;
        if (change.before().equals(last)) {
            Stretch earlier = stretches.removeLast();
            stretches.add(new Stretch(earlier.before, change.after(), earlier.inferred || inferred));
        } else if (!inferred || !change.after().equals(last)) { // else a command's scan saw a file tool's change again
            stretches.add(new Stretch(change.before(), change.after(), inferred));
        }
    }
}
