package dev.gyre.postgres;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** Keeps the holds of one store from running out, with one statement for all. Its thread ends when none is left. */
final class Leases {
    private static final System.Logger LOG = System.getLogger(Leases.class.getName());
    private static final int RENEWALS_PER_LEASE = 3;
    /** A row that is locked is being appended to or taken over, and both of these set its lease. */
    private static final String RENEW = """
            UPDATE gyre_sessions SET held_until = now() + ?::interval WHERE id IN (
                SELECT id FROM gyre_sessions JOIN unnest(?::text[], ?::uuid[]) AS held (id, token) USING (id, token)
                FOR NO KEY UPDATE OF gyre_sessions SKIP LOCKED)""";

    private final Database database;
    private final Duration length;
    private final Map<UUID, String> sessionByToken = new HashMap<>();
    private boolean renewing;

    Leases(Database database, Duration length) {
        this.database = database;
        this.length = length;
    }

    /** Returns the length of a lease as PostgreSQL reads it. */
    String interval() {
        return length.toMillis() + " milliseconds";
    }

    synchronized void keep(String id, UUID token) {
        sessionByToken.put(token, id);
        if (!renewing) {
            renewing = true;
            Thread.ofVirtual().name("gyre-leases").start(this::renewWhileAnyIsHeld);
        }
    }

    synchronized void drop(UUID token) {
        sessionByToken.remove(token);
    }

    private void renewWhileAnyIsHeld() {
        while (true) {
            LockSupport.parkNanos(length.toNanos() / RENEWALS_PER_LEASE);
            String[] ids;
            String[] tokens;
            synchronized (this) {
                renewing = !sessionByToken.isEmpty();
                if (!renewing) {
                    return;
                }
                ids = sessionByToken.values().toArray(String[]::new);
                tokens = sessionByToken.keySet().stream().map(UUID::toString).toArray(String[]::new);
            }
            try {
                database.update(RENEW, interval(), ids, tokens);
            } catch (RuntimeException e) { // whatever the data source throws, later renewals must still happen
                LOG.log(Level.WARNING, "Could not renew the holds on sessions", e);
            }
        }
    }
}
