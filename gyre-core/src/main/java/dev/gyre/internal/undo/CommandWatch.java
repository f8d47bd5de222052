package dev.gyre.internal.undo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds what commands change, by scanning the project before and after each. What differs after a time in which any
 * command ran is journalled as inferred; what differs after a time in which none did is the user's.
 *
 * <p>So that a crash in mid-command loses nothing, the tree is journalled before the command starts: as its difference
 * from the last tree that was, or as a stored snapshot if that is long. One lock orders all scans and their facts.
 *
 * <p>In a large project, {@link Notifications} tell the scans of a turn where to look. One full scan at the turn's end
 * finds what they cannot report.
 */
final class CommandWatch {
    static final String BASELINE_FACT = "files_baseline";

    private static final int MAX_INLINE_DIFFERENCES = 32;
    private static final int MAX_NODES_KEPT_IDLE = 500;

    /** Below this many files, a full scan takes about as long as asking what has changed. */
    private static final int WORTH_WATCHING = 300;

    private final ExtensionContext context;
    private final ProjectFiles files;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<String> namedThisTurn = new HashSet<>();
    private @Nullable Node tree;
    private @Nullable Node journalled;
    private @Nullable String givenUp;
    private @Nullable Notifications notifications;

    /** When the first command began whose changes only notifications have vouched for. */
    private @Nullable Instant unconfirmedSince;

    private Instant since = Instant.EPOCH;
    private String baselineId = "";

    private final AtomicInteger running = new AtomicInteger();

    CommandWatch(ExtensionContext context, ProjectFiles files) {
        this.context = context;
        this.files = files;
    }

    /** Makes the first scan, which is the slow one, ahead of need. */
    void prepare(BooleanSupplier cancelled) {
        lock.lock();
        try {
            if (tree == null && givenUp == null) {
                scan(cancelled);
            }
        } finally {
            lock.unlock();
        }
        if (cancelled.getAsBoolean()) {
            turnEnded(); // which could not get the lock when the turn did end
        }
    }

    /** Is called before a command runs. If it returns, {@link #end} must follow. */
    void begin() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            Thread caller = Thread.currentThread();
            if (running.get() > 0) {
                recordChanges(List.of());
            } else if (givenUp == null) {
                Node start = scan(caller::isInterrupted);
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (start != null) {
                    recordBaseline(start);
                }
            }
            running.incrementAndGet();
        } finally {
            lock.unlock();
        }
    }

    /** Is called after a command, even on an interrupted thread. */
    void end(List<Change> notCovered) {
        lock.lock();
        try {
            running.decrementAndGet();
            recordChanges(notCovered);
        } finally {
            lock.unlock();
        }
    }

    /** Journals what running commands have changed so far, so that it comes before a change that is about to be made. */
    void catchUp() {
        if (running.get() > 0) {
            lock.lock();
            try {
                if (running.get() > 0) {
                    recordChanges(List.of());
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Journals what the commands of this turn changed with no notification. */
    void turnEnding() {
        if (!lock.tryLock()) {
            return; // the scan ahead of need is still running, so no command has
        }
        try {
            Instant start = unconfirmedSince;
            unconfirmedSince = null;
            if (start != null && running.get() == 0) {
                Node notified = scan(() -> false);
                Node whole = notified == null ? null : scan(() -> false, known -> Suspects.all());
                List<Change> missed = notified == null || whole == null
                        ? List.of()
                        : notified.changes(whole).stream()
                                .filter(Change::isCovered)
                                .toList();
                if (!missed.isEmpty()) {
                    context.record(
                            Step.FACT, new Step(Ids.next(), Step.Source.COMMAND, start, Instant.now(), missed).write());
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Lets go of the notifications and of a large tree, as an idle conversation should be small. The stored snapshot brings it back. */
    void turnEnded() {
        if (lock.tryLock()) { // a scan ahead of need must not hold up the turn's result
            try {
                namedThisTurn.clear();
                stopWatching();
                if (running.get() == 0 && tree != null && tree.size > MAX_NODES_KEPT_IDLE) {
                    tree = null;
                    journalled = null;
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private @Nullable Node scan(BooleanSupplier cancelled) {
        return scan(cancelled, this::suspectsIn);
    }

    private Suspects suspectsIn(Node known) {
        if (notifications == null && known.size > WORTH_WATCHING) {
            notifications = Notifications.open(files.root());
        }
        return notifications == null ? Suspects.all() : notifications.since(known);
    }

    /** Returns null if the scan was cancelled or the project cannot be covered. */
    private @Nullable Node scan(BooleanSupplier cancelled, Function<Node, Suspects> suspects) {
        boolean first = tree == null;
        since = Instant.now();
        try {
            Node known = tree == null ? lastSnapshot() : tree;
            Node next = new Scan(files, cancelled, true).run(known, suspects.apply(known), first);
            if (first && next.size > MAX_INLINE_DIFFERENCES && !next.equals(known)) {
                saveSnapshot(next);
            }
            tree = next;
            return next;
        } catch (CancellationException e) {
            stopWatching(); // as what they reported has not been looked at
            return null;
        } catch (GyreException e) {
            givenUp = Texts.describe(e);
            stopWatching();
            tree = null;
            return null;
        }
    }

    private void stopWatching() {
        if (notifications != null) {
            notifications.close();
            notifications = null;
        }
    }

    private void recordBaseline(Node start) {
        baselineId = Ids.next();
        ObjectNode fact = Json.object().put("id", baselineId);
        List<Change> differences = journalled == null && start.size > MAX_INLINE_DIFFERENCES
                ? null
                : requireNonNullElse(journalled, Node.ABSENT).differences(start);
        if (differences == null || differences.size() > MAX_INLINE_DIFFERENCES) {
            fact.put("snapshot", saveSnapshot(start));
        } else {
            ObjectNode versions = fact.put("afresh", journalled == null).putObject("versions");
            for (Change difference : differences) {
                versions.put(difference.path(), difference.after().encode());
            }
        }
        context.record(BASELINE_FACT, fact);
        journalled = start;
    }

    private void recordChanges(List<Change> notCovered) {
        Node before = tree;
        Instant start = since;
        Node after = before == null ? null : scan(() -> false);
        if (notifications != null && unconfirmedSince == null) {
            unconfirmedSince = start;
        }
        List<Change> changes = new ArrayList<>(notCovered);
        if (before != null && after != null) {
            changes.addAll(before.changes(after));
            nameClosedFolders("", after, changes);
        } else if (namedThisTurn.add("")) {
            String reason = "what commands change is not covered. " + givenUp;
            changes.add(Change.notCovered("", Version.unknown(reason)));
            context.emit(new Event.Warning("undo_limited", "Undo covers the file tools only: " + reason));
        }
        boolean closes = running.get() == 0 && !baselineId.isEmpty();
        if (closes || !changes.isEmpty()) {
            context.record(
                    Step.FACT,
                    new Step(Ids.next(), Step.Source.COMMAND, start, Instant.now(), changes)
                            .write()
                            .put("closes", closes ? baselineId : null));
            baselineId = closes ? "" : baselineId;
        }
    }

    /** A change deep in a folder that is not scanned leaves no sign, so each such folder is named once a turn. */
    private void nameClosedFolders(String path, Node folder, List<Change> changes) {
        if (path.isEmpty() && !namedThisTurn.add("/")) {
            return;
        }
        for (Map.Entry<String, Node> entry : folder.children.entrySet()) {
            Node child = entry.getValue();
            if (Scan.isClosedFolder(child.version)) {
                changes.add(Change.notCovered(Node.join(path, entry.getKey()), child.version));
            } else if (!child.children.isEmpty()) {
                nameClosedFolders(Node.join(path, entry.getKey()), child, changes);
            }
        }
    }

    /** The last snapshot of this project, by any session, spares reading the files that have not changed since. */
    private Node lastSnapshot() {
        return files.copies()
                .labelled(snapshotLabel())
                .flatMap(files.copies()::load)
                .map(Node::decode)
                .orElse(Node.ABSENT);
    }

    private String saveSnapshot(Node snapshot) {
        String hash = files.copies().save(snapshot.encode());
        files.copies().label(snapshotLabel(), hash);
        return hash;
    }

    private String snapshotLabel() {
        return "project-".concat(Copies.hash(files.root().toString().getBytes(UTF_8)));
    }
}
