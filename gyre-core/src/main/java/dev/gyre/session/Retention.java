package dev.gyre.session;

import dev.gyre.error.GyreException;
import java.time.Duration;
import java.time.Instant;

/**
 * How long spilled output and checkpoint content are kept. Conversations themselves are deleted only on request.
 *
 * @param maxAge since a blob's last use
 * @param checkpointBytes for the checkpoint content of all sessions together
 */
public record Retention(Duration maxAge, long checkpointBytes) {
    /** 30 days and 2 GiB. */
    public static final Retention DEFAULT = new Retention(Duration.ofDays(30), 2L << 30);

    public Retention {
        if (maxAge.isNegative() || checkpointBytes < 0) {
            throw new GyreException("A retention's age and size must not be negative.");
        }
    }

    /** Deletes what is due. It is safe while sessions are in use, and stops early if its thread is interrupted. */
    public void applyTo(SessionStore store) {
        Instant usedBefore = Instant.now().minus(maxAge); // stores stamp blobs by the system's clock
        store.contents().prune(usedBefore, checkpointBytes);
        for (SessionInfo session : store.list(null)) {
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            store.outputs(session.id()).prune(usedBefore, Long.MAX_VALUE);
        }
    }
}
