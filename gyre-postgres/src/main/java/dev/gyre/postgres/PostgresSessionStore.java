package dev.gyre.postgres;

import dev.gyre.internal.store.StoreRules;
import dev.gyre.session.Blobs;
import dev.gyre.session.SessionInfo;
import dev.gyre.session.SessionStore;
import dev.gyre.session.SessionWriter;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps sessions, spilled output and checkpoint content in PostgreSQL, so that any host can resume any session.
 *
 * <p>A hold is a lease with a fencing token. The lease is renewed while its process lives, and only decides when
 * {@link #open} may succeed. Safety rests on the token: once another writer has the session, the former one cannot
 * append, however long it has stalled. A connection is borrowed for one statement at a time, so give this a pool,
 * and set the driver's {@code socketTimeout}: without it, a server that stops answering holds a call for ever.
 *
 * {@snippet :
 * Gyre gyre = Gyre.builder().store(new PostgresSessionStore(dataSource)).build();
 * }
 */
public final class PostgresSessionStore implements SessionStore {
    private static final Duration LEASE = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    /** The owner of checkpoint content, which is no session's id. */
    private static final String SHARED = "";

    private static final int PAGE_RECORDS = 256;
    private static final int PAGE_BYTES = 4 * 1024 * 1024;

    private static final String CREATE = """
            INSERT INTO gyre_sessions AS s (id, folder, token, held_until) VALUES (?, ?, ?, now() + ?::interval)
            ON CONFLICT (id) DO UPDATE SET token = s.token WHERE s.token = excluded.token""";
    private static final String HOLD = """
            UPDATE gyre_sessions SET token = ?, held_until = now() + ?::interval
            WHERE id = ? AND (? OR token IS NULL OR token = ? OR held_until < now()) RETURNING length""";
    /** A page has at least one record. The outer join tells a session with nothing new from one that does not exist. */
    private static final String READ = """
            SELECT length, record FROM gyre_sessions LEFT JOIN (
                SELECT position, record, sum(octet_length(record)) OVER (ORDER BY position) - octet_length(record) AS before
                FROM gyre_records WHERE session = ? AND position >= ? AND position < ?) page ON before < ?
            WHERE id = ? ORDER BY position""";

    private static final String DELETE = """
            WITH gone AS (DELETE FROM gyre_sessions WHERE id = ? AND token = ? RETURNING id),
            blobs AS (DELETE FROM gyre_blobs WHERE owner IN (SELECT id FROM gone))
            DELETE FROM gyre_chunks WHERE owner IN (SELECT id FROM gone)""";
    private static final String DESCRIBE = "SELECT id, folder, changed, size FROM gyre_sessions ";

    private final Database database;
    private final Leases leases;

    @SuppressWarnings("ArrayRecordComponent") // rows are never compared
    private record Row(long length, byte @Nullable [] record) {}

    /** Uses the connections' current schema, in which it creates or upgrades its tables. The caller closes the source. */
    public PostgresSessionStore(DataSource source) {
        this(source, LEASE, PATIENCE);
    }

    /**
     * Like {@link #PostgresSessionStore(DataSource)}, with other time limits.
     *
     * @param lease how long a hold outlasts its process; 30 seconds by default
     * @param patience how long a call waits for a server that is away; 60 seconds by default
     */
    public PostgresSessionStore(DataSource source, Duration lease, Duration patience) {
        if (lease.toMillis() < 1 || patience.isNegative()) {
            throw new IllegalArgumentException("The lease must be positive, and the patience not negative.");
        }
        this.database = new Database(source, patience);
        this.leases = new Leases(database, lease);
        Schema.prepare(database);
    }

    @Override
    public SessionWriter create(String id, Path folder) {
        UUID token = UUID.randomUUID();
        if (database.update(CREATE, StoreRules.name(id), folder.toString(), token, leases.interval()) == 0) {
            throw StoreRules.taken(id);
        }
        return new FencedWriter(database, leases, id, token, 0);
    }

    @Override
    public SessionWriter open(String id) {
        return writer(id, false);
    }

    @Override
    public SessionWriter takeOver(String id) {
        return writer(id, true);
    }

    @Override
    public void read(String id, long from, RecordVisitor visitor) {
        long position = from;
        long length;
        do {
            List<Row> page = page(id, position);
            length = page.getFirst().length();
            for (Row row : page) {
                if (row.record() == null || !visitor.visit(position++, row.record())) {
                    return;
                }
            }
        } while (position < length);
    }

    @Override
    public Optional<SessionInfo> find(String id) {
        return StoreRules.isName(id) ? describe("WHERE id = ?", id).stream().findFirst() : Optional.empty();
    }

    @Override
    public List<SessionInfo> list(@Nullable Path folder) {
        return folder == null
                ? describe("ORDER BY changed DESC")
                : describe("WHERE folder = ? ORDER BY changed DESC", folder.toString());
    }

    @Override
    public void delete(String id) {
        UUID token = UUID.randomUUID();
        hold(id, token, false);
        database.update(DELETE, id, token);
    }

    @Override
    public Blobs outputs(String id) {
        return new TableBlobs(database, StoreRules.name(id));
    }

    @Override
    public Blobs contents() {
        return new TableBlobs(database, SHARED);
    }

    private SessionWriter writer(String id, boolean byForce) {
        UUID token = UUID.randomUUID();
        return new FencedWriter(database, leases, id, token, hold(id, token, byForce));
    }

    /** Returns the length of the journal. */
    private long hold(String id, UUID token, boolean byForce) {
        return database
                .query(HOLD, row -> row.getLong(1), token, leases.interval(), possible(id), byForce, token)
                .stream()
                .findFirst()
                .orElseThrow(() -> find(id).isPresent() ? StoreRules.held(id) : StoreRules.missing(id));
    }

    private List<Row> page(String id, long from) {
        List<Row> page = database.query(
                READ,
                row -> new Row(row.getLong(1), row.getBytes(2)),
                possible(id),
                from,
                from + PAGE_RECORDS,
                PAGE_BYTES,
                id);
        if (page.isEmpty()) {
            throw StoreRules.missing(id);
        }
        return page;
    }

    private List<SessionInfo> describe(String condition, Object... values) {
        return database.query(DESCRIBE + condition, PostgresSessionStore::info, values);
    }

    private static SessionInfo info(ResultSet row) throws SQLException {
        return new SessionInfo(
                row.getString("id"),
                Path.of(row.getString("folder")),
                row.getObject("changed", OffsetDateTime.class).toInstant(),
                row.getLong("size"));
    }

    private static String possible(String id) {
        if (!StoreRules.isName(id)) {
            throw StoreRules.missing(id);
        }
        return id;
    }
}
