package dev.gyre.internal.undo;

import dev.gyre.session.SessionInfo;
import dev.gyre.session.SessionStore;
import dev.gyre.undo.FileChange;
import dev.gyre.undo.FileRewind;
import dev.gyre.undo.Omission;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what taking the files back to a checkpoint involves. It changes nothing, so it is also the preview. */
final class RewindPlan {
    private final ProjectFiles files;
    private final NavigableMap<String, FileHistory> histories = new TreeMap<>();
    private final Map<String, Omission> notCovered = new TreeMap<>();
    private final Map<String, Change> changes = new LinkedHashMap<>();
    private final List<FileChange> restored = new ArrayList<>();
    private final List<Omission> conflicts = new ArrayList<>();
    private final List<Path> missing = new ArrayList<>();

    RewindPlan(ProjectFiles files, SessionStore store, String sessionId, String messageId, boolean force) {
        this.files = files;
        ChangeLog log = ChangeLog.of(store, sessionId);
        log.since(messageId, () -> new Scan(files, () -> false, false).run(Node.ABSENT, Suspects.all(), true))
                .forEach(this::addOwn);
        addForeign(store, sessionId, log.steps().stream().map(Step::id).collect(Collectors.toSet()));
        histories.forEach((name, history) -> decide(name, history, force));
    }

    /** Returns the changes to make, each folder before what is in it. */
    List<Change> changes() {
        return List.copyOf(changes.values());
    }

    FileRewind report() {
        return new FileRewind(restored, conflicts, missing, List.copyOf(notCovered.values()));
    }

    private void addOwn(Step step) {
        for (Change change : step.changes()) {
            if (change.isCovered()) {
                histories
                        .computeIfAbsent(change.path(), path -> new FileHistory(step, change))
                        .add(step, change);
            } else {
                leaveOut(change.path(), change.before().value());
            }
        }
    }

    private void addForeign(SessionStore store, String sessionId, Set<String> ownSteps) {
        // A second's grace, as a store's clock may be coarser than that of the steps.
        Instant start = histories.values().stream()
                .map(FileHistory::firstChanged)
                .min(Instant::compareTo)
                .orElse(Instant.MAX)
                .minusSeconds(1);
        for (SessionInfo other : store.list(files.root())) {
            if (other.changed().isAfter(start) && !other.id().equals(sessionId)) {
                for (Step step : ChangeLog.of(store, other.id()).steps()) {
                    for (Change change : ownSteps.contains(step.id()) ? List.<Change>of() : step.changes()) {
                        FileHistory history = histories.get(change.path());
                        if (history != null && change.isCovered()) {
                            history.addForeign(other.id(), step, change);
                        }
                    }
                }
            }
        }
    }

    private void decide(String name, FileHistory history, boolean force) {
        Path path = files.root().resolve(name);
        Version current = files.look(path, false);
        Change change = new Change(name, current, history.original());
        if (current.equals(change.after())) {
            return;
        }
        if (!current.isKnown()) { // it cannot be saved first, so not even force may replace it
            leaveOut(name, current.value());
            return;
        }
        Optional<String> conflict = history.conflict(current);
        if (conflict.isPresent() && Diffs.isShown(change)) {
            conflicts.add(new Omission(path, conflict.get()));
        }
        if (conflict.isPresent() && !force) {
            return;
        }
        if (isBlocked(path, change)) {
            leaveOut(name, "something else is in its place");
            return;
        }
        byte[] original = Diffs.content(files.copies(), change.after());
        if (original == null) {
            missing.add(path);
            return;
        }
        changes.put(name, change);
        if (Diffs.isShown(change)) {
            restored.add(Diffs.describe(files.root(), change, history.inferred(), contentNow(path, current), original));
        }
    }

    /** A path is blocked by a file or link where a parent should be, and by a folder with others' files where a file should. */
    private boolean isBlocked(Path path, Change change) {
        Path parent = files.firstNonFolderAbove(path);
        if (parent != null && Files.exists(parent, LinkOption.NOFOLLOW_LINKS)) {
            Change planned = changes.get(files.nameOf(parent));
            return planned == null || planned.after().hasContent();
        }
        if (!change.before().is(Version.Kind.FOLDER) || !change.after().hasContent()) {
            return false;
        }
        try (Stream<Path> inside = Files.walk(path)) {
            return !inside.allMatch(this::isOwnWork);
        } catch (IOException | UncheckedIOException e) {
            return true;
        }
    }

    private boolean isOwnWork(Path path) {
        FileHistory history = histories.get(files.nameOf(path));
        return history != null && history.conflict(files.look(path, false)).isEmpty();
    }

    private byte @Nullable [] contentNow(Path path, Version current) {
        try {
            return current.is(Version.Kind.FILE) ? Files.readAllBytes(path) : Diffs.content(files.copies(), current);
        } catch (IOException e) {
            return null;
        }
    }

    private void leaveOut(String name, String reason) {
        notCovered.put(name, new Omission(files.root().resolve(name), reason));
    }
}
