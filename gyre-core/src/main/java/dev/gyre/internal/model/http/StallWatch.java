package dev.gyre.internal.model.http;

import dev.gyre.internal.support.Patrol;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.apache.hc.core5.concurrent.Cancellable;

/**
 * Cancels an exchange whose server has stopped reading or writing; a socket's own time-out covers reads alone. Only the
 * time in which the exchange waits for the server counts, so a slow reader is never cut off.
 */
final class StallWatch implements AutoCloseable {
    private final Cancellable exchange;

    private final Runnable check = this::cancelIfStalled;
    private Duration limit;
    private volatile long deadline;
    private volatile boolean waiting;
    private volatile boolean stalled;

    StallWatch(Cancellable exchange, Duration limit) {
        this.exchange = exchange;
        this.limit = limit;
        Patrol.INSTANCE.add(check);
    }

    void limitTo(Duration shorter) {
        limit = shorter;
    }

    /** Gives the server the whole limit from now. */
    void startWaiting() {
        deadline = System.nanoTime() + limit.toNanos();
        waiting = true;
    }

    void stopWaiting() {
        waiting = false;
    }

    /** Returns a time-out in place of the failure that cancelling the exchange has caused. */
    IOException explain(IOException failure) {
        return stalled ? new SocketTimeoutException("The server was silent for " + limit) : failure;
    }

    /** Ends the watch, and drops the connection unless it has gone back to the pool. */
    @Override
    public void close() {
        Patrol.INSTANCE.remove(check);
        exchange.cancel();
    }

    private void cancelIfStalled() {
        if (waiting && System.nanoTime() - deadline > 0) {
            stalled = true;
            close();
        }
    }
}
