package dev.gyre.postgres;

import dev.gyre.internal.store.StoreRules;
import dev.gyre.session.SessionWriter;
import java.util.UUID;

/** Appends only while the session's row bears its token. The check and the record are one statement. */
final class FencedWriter implements SessionWriter {
    private static final String APPEND = """
            WITH held AS (
                UPDATE gyre_sessions
                SET length = length + 1, size = size + ?, changed = clock_timestamp(), held_until = now() + ?::interval
                WHERE id = ? AND token = ? AND length = ? RETURNING id, length)
            INSERT INTO gyre_records SELECT id, length - 1, ? FROM held""";
    private static final String HAS_LENGTH = "SELECT FROM gyre_sessions WHERE id = ? AND token = ? AND length = ?";
    private static final String RELEASE =
            "UPDATE gyre_sessions SET token = NULL, held_until = NULL WHERE id = ? AND token = ?";

    private final Database database;
    private final Leases leases;
    private final String id;
    private final UUID token;
    private long position;
    private boolean usable = true;
    private boolean closed;

    FencedWriter(Database database, Leases leases, String id, UUID token, long position) {
        this.database = database;
        this.leases = leases;
        this.id = id;
        this.token = token;
        this.position = position;
        leases.keep(id, token);
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void append(byte[] record) {
        StoreRules.checkRecord(record);
        if (closed || !usable) {
            throw StoreRules.released(id);
        }
        usable = false; // after a failure nobody knows whether the record is there, so none may follow it
        boolean stored = database.update(APPEND, record.length + 1, leases.interval(), id, token, position, record) == 1
                || database.exists(HAS_LENGTH, id, token, position + 1); // by an attempt whose answer was lost
        if (!stored) {
            throw StoreRules.released(id);
        }
        usable = true;
        position++;
    }

    /** Each record has been committed already. */
    @Override
    public void sync() {}

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            leases.drop(token);
            database.update(RELEASE, id, token);
        }
    }
}
