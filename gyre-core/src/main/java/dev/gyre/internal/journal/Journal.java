package dev.gyre.internal.journal;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.session.SessionStore;
import dev.gyre.session.SessionWriter;
import dev.gyre.workspace.Workspace;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a session. An entry is stored, then folded into the {@link Conversation}, and only then reported,
 * so nothing is shown or acted on that a crash could lose. Thread-safe.
 */
public final class Journal implements AutoCloseable {
    /** When records are forced to disk. They survive the death of the process in any case. */
    public enum Sync {
        NEVER,
        EACH_TURN,
        EACH_RECORD
    }

    private final SessionStore store;
    private final String sessionId;
    private final Workspace workspace;
    private final Sync sync;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile Conversation conversation;
    private volatile Consumer<Event> listener = event -> {};
    private List<Long> damaged = List.of();
    private @Nullable SessionWriter writer;
    private boolean replyAfterDamage;
    private boolean hasHeader;
    private boolean closed;

    /** Makes the journal of a new session. The store hears of it with the first entry, so none is ever empty. */
    public Journal(SessionStore store, String sessionId, Workspace workspace, Sync sync) {
        this.store = store;
        this.sessionId = sessionId;
        this.workspace = workspace;
        this.sync = sync;
        this.conversation = new Conversation(sessionId);
    }

    /** Takes up the stored session that {@code held} holds. */
    public void resume(SessionWriter held) {
        writer = held;
        reload();
    }

    /** Starts this session as a copy of another. Each record keeps its position, so rewinds keep their meaning. */
    public void forkFrom(SessionStore source, String parentId) {
        Replay.of(source, parentId); // refuses a newer format before anything is made
        SessionWriter copy = store.create(sessionId, workspace.folder());
        writer = copy;
        source.read(parentId, 0, (position, record) -> {
            copy.append(record);
            return true;
        });
        copy.append(header());
        reload();
    }

    public String sessionId() {
        return sessionId;
    }

    public SessionStore store() {
        return store;
    }

    public Conversation conversation() {
        return conversation;
    }

    /** Returns the positions of the records that could not be read when the session was loaded. */
    public List<Long> damaged() {
        return damaged;
    }

    /** Returns whether reasoning was loaded that may have been signed over a record which is now damaged. */
    public boolean hasReplyAfterDamage() {
        return replyAfterDamage;
    }

    /** Sets who gets the events that entries give rise to. It is called outside the lock, and may block. */
    public void reportTo(Consumer<Event> newListener) {
        listener = newListener;
    }

    public void append(Entry entry) {
        store(entry).forEach(listener);
    }

    /** Appends an entry, and leaves it to the caller to report the events. */
    public List<Event> store(Entry entry) {
        byte[] record = EntryJson.write(entry);
        lock.lock();
        try {
            SessionWriter held = writer();
            held.append(record);
            if (sync == Sync.EACH_RECORD || (sync == Sync.EACH_TURN && entry instanceof Entry.TurnEnded)) {
                held.sync();
            }
            if (entry instanceof Entry.Rewound) {
                reload();
            }
            return conversation.apply(entry);
        } finally {
            lock.unlock();
        }
    }

    /** Hands over every intact entry, undone ones too, with its position. */
    public void scan(BiConsumer<Long, Entry> reader) {
        if (isStored()) {
            Replay.scan(store, sessionId, reader);
        }
    }

    public boolean isStored() {
        lock.lock();
        try {
            return writer != null;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            if (!closed && writer != null) {
                writer.close();
            }
        } finally {
            closed = true;
            lock.unlock();
        }
    }

    private SessionWriter writer() {
        if (closed) {
            throw new GyreException("Session " + sessionId + " is closed.");
        }
        if (writer == null) {
            writer = store.create(sessionId, workspace.folder());
        }
        if (!hasHeader) {
            writer.append(header());
            hasHeader = true;
        }
        return writer;
    }

    private byte[] header() {
        return EntryJson.write(new Entry.Started(
                EntryJson.VERSION,
                sessionId,
                workspace.folder(),
                workspace.clock().instant()));
    }

    private void reload() {
        Replay replay = Replay.of(store, sessionId);
        conversation = replay.conversation();
        damaged = replay.damaged();
        hasHeader = !replay.isEmpty();
        replyAfterDamage = replay.hasReplyAfterDamage();
    }
}
