package dev.gyre.internal.model.http;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.hc.core5.concurrent.Cancellable;

/**
 * Cancels exchanges whose server has stopped reading or writing.
 *
 * <p>A socket's own time-out covers reads alone, and sets and cancels a timer for each, which wakes a thread and costs
 * more than the read. So one virtual thread looks ten times a second, and ends when it finds nothing to watch.
 */
final class StallWatch {
    private static final Duration INTERVAL = Duration.ofMillis(100);

    private final Set<Watched> all = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean patrolling = new AtomicBoolean();

    /** The caller closes what this returns. */
    Watched watch(Cancellable exchange, Duration limit) {
        Watched watched = new Watched(exchange, limit);
        all.add(watched);
        if (!patrolling.get() && patrolling.compareAndSet(false, true)) {
            Thread.ofVirtual().name("gyre-stall-watch").start(this::patrol);
        }
        return watched;
    }

    private void patrol() {
        do {
            LockSupport.parkNanos(INTERVAL.toNanos());
            all.forEach(Watched::cancelIfStalled);
            patrolling.set(false);
        } while (!all.isEmpty() && patrolling.compareAndSet(false, true));
    }

    /** One exchange. Only the time in which it waits for the server counts, so a slow reader is never cut off. */
    final class Watched implements AutoCloseable {
        private final Cancellable exchange;
        private Duration limit;
        private volatile long deadline;
        private volatile boolean waiting;
        private volatile boolean stalled;

        private Watched(Cancellable exchange, Duration limit) {
            this.exchange = exchange;
            this.limit = limit;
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
            all.remove(this);
            exchange.cancel();
        }

        private void cancelIfStalled() {
            if (waiting && System.nanoTime() - deadline > 0) {
                stalled = true;
                close();
            }
        }
    }
}
