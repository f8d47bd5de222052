package dev.gyre.internal.worker;

import dev.gyre.internal.cluster.Ledger;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.EntryJson;
import dev.gyre.internal.store.StoreRules;
import dev.gyre.session.SessionStore;
import dev.gyre.session.SessionWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A worker's hold on one journal, to which it and its engine both append. It outlives an engine, which is why closing it
 * as a {@link SessionWriter} does nothing. Once it is lost or an append has failed, it takes no more records: the turn
 * then stays open, as after a crash, and is not ended by an error that another worker would not have. Thread-safe.
 */
final class Hold implements SessionWriter {
    private final SessionStore store;
    private final String sessionId;
    private final Ledger ledger = new Ledger();
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable SessionWriter writer;
    private volatile long position;
    private volatile boolean lost;

    Hold(SessionStore store, String sessionId) {
        this.store = store;
        this.sessionId = sessionId;
    }

    /** Reads the journal so far, and disturbs nobody. Returns whether there is one. */
    boolean look() {
        if (isTaken()) {
            return true;
        }
        boolean stored = store.find(sessionId).isPresent();
        if (stored) {
            catchUp();
        }
        return stored;
    }

    /** Fences off any other writer, or creates the session. */
    void take(boolean stored, Path folder) {
        if (isTaken()) {
            return;
        }
        writer = stored ? store.takeOver(sessionId) : store.create(sessionId, folder);
        if (writer.position() > position) {
            catchUp();
        }
        if (position == 0) {
            append(new Entry.Started(EntryJson.VERSION, sessionId, folder, Instant.now()));
        }
    }

    boolean isTaken() {
        return writer != null;
    }

    <T> T ledger(Function<Ledger, T> question) {
        lock.lock();
        try {
            return question.apply(ledger);
        } finally {
            lock.unlock();
        }
    }

    void append(Entry entry) {
        append(EntryJson.write(entry));
    }

    @Override
    public void append(byte[] record) {
        StoreRules.checkRecord(record);
        write(held -> {
            held.append(record);
            fold(record);
        });
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void sync() {
        write(SessionWriter::sync);
    }

    @Override
    public void close() {}

    void lose() {
        lost = true;
    }

    boolean isLost() {
        return lost;
    }

    void release() {
        lose();
        lock.lock();
        try {
            if (writer != null) {
                writer.close();
            }
        } finally {
            lock.unlock();
        }
    }

    private void write(Consumer<SessionWriter> change) {
        lock.lock();
        try {
            if (lost || writer == null) {
                throw StoreRules.released(sessionId);
            }
            change.accept(writer);
        } catch (RuntimeException failure) {
            lost = true;
            throw failure;
        } finally {
            lock.unlock();
        }
    }

    private void catchUp() {
        store.read(sessionId, position, (at, record) -> {
            fold(record);
            return true;
        });
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // under the lock, or before any other thread has this hold
    private void fold(byte[] record) {
        EntryJson.read(record).ifPresent(ledger::apply);
        position++;
    }
}
