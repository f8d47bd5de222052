package dev.gyre.internal.engine;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.error.SessionNotFoundException;
import dev.gyre.event.Event;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.journal.Rewinds;
import dev.gyre.internal.support.Ids;
import dev.gyre.message.Message;
import dev.gyre.session.InMemorySessionStore;
import dev.gyre.session.SessionStore;
import dev.gyre.workspace.Workspace;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens the journal that the options ask for: a new one, a stored one, or a fork. */
final class Journals {
    private Journals() {}

    static Journal open(Options options, SessionStore stored, Workspace workspace, EngineSettings settings) {
        Optional<String> parent = parentOf(options, stored, workspace);
        boolean inPlace = parent.isPresent() && !options.fork;
        if (inPlace && options.sessionId != null && !options.sessionId.equals(parent.get())) {
            throw new GyreException("A resumed session keeps its id. Fork it to give it a new one.");
        }
        String id = inPlace ? parent.get() : requireNonNullElse(options.sessionId, Ids.next());
        if (!inPlace
                && options.sessionId != null
                && options.persist
                && stored.find(id).isPresent()) {
            throw new GyreException("Session " + id + " exists already. Resume it, or choose another id.");
        }
        Journal.Sync sync = !options.sync
                ? Journal.Sync.NEVER
                : settings.eagerFlush() ? Journal.Sync.EACH_RECORD : Journal.Sync.EACH_TURN;
        Journal journal = new Journal(options.persist ? stored : new InMemorySessionStore(), id, workspace, sync);
        try {
            if (inPlace && options.persist) {
                journal.resume(options.takeOver ? stored.takeOver(id) : stored.open(id));
            } else if (parent.isPresent()) {
                journal.forkFrom(stored, parent.get());
            }
            if (options.resumeAt != null) {
                Rewinds.toAfter(journal, options.resumeAt);
            }
            seed(journal, options);
            return journal;
        } catch (RuntimeException failure) {
            journal.close();
            throw failure;
        }
    }

    /** Reports damage. The first time, it also drops the reasoning, which was signed over what is now missing. */
    static void acknowledgeDamage(Journal journal, Consumer<Event> events) {
        if (journal.damaged().isEmpty()) {
            return;
        }
        String lines = journal.damaged().stream()
                .limit(50)
                .map(position -> String.valueOf(position + 1))
                .collect(joining(", "));
        events.accept(new Event.Warning(
                "damaged_journal",
                "Session %s has %d damaged line(s), which were skipped: %s. All else was loaded."
                        .formatted(journal.sessionId(), journal.damaged().size(), lines)));
        if (journal.hasReplyAfterDamage()) {
            journal.append(new Entry.ReasoningDropped("damage"));
        }
    }

    private static Optional<String> parentOf(Options options, SessionStore store, Workspace workspace) {
        return switch (options.resume) {
            case NONE -> {
                if (options.fork || options.resumeAt != null) {
                    throw new GyreException(
                            "Name the session to resume or continue, in order to fork it or resume it at a message.");
                }
                yield Optional.empty();
            }
            case BY_ID ->
                Optional.of(store.find(options.resumeId)
                        .orElseThrow(() -> new SessionNotFoundException(
                                "There is no stored session " + options.resumeId + ". `gyre sessions` lists them."))
                        .id());
            case LATEST ->
                Optional.of(store.list(workspace.folder()).stream()
                        .findFirst()
                        .orElseThrow(() -> new SessionNotFoundException(
                                "There is no stored session to continue in " + workspace.folder() + "."))
                        .id());
        };
    }

    private static void seed(Journal journal, Options options) {
        for (Message message : options.initialMessages) {
            journal.append(new Entry.Appended(message));
        }
        if (!options.initialFiles.isEmpty()) {
            journal.append(new Entry.FilesKnown(options.initialFiles));
        }
    }
}
