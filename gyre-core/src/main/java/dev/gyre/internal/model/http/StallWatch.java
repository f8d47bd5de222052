package dev.gyre.internal.model.http;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.hc.core5.concurrent.Cancellable;

/**
 * Cancels exchanges whose server has stopped reading, as a socket's time-out covers reads alone.
 *
 * <p>A timer for each request would wake a thread each time, which costs more than the write. So one virtual thread
 * looks once a second, and ends when it finds nothing to watch.
 */
final class StallWatch {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Map<Cancellable, Long> deadlines = new ConcurrentHashMap<>();
    private final AtomicBoolean watching = new AtomicBoolean();

    void watch(Cancellable exchange, Duration limit) {
        deadlines.put(exchange, System.nanoTime() + limit.toNanos());
        if (watching.compareAndSet(false, true)) {
            Thread.ofVirtual().name("gyre-stall-watch").start(this::patrol);
        }
    }

    void release(Cancellable exchange) {
        deadlines.remove(exchange);
    }

    private void patrol() {
        do {
            LockSupport.parkNanos(INTERVAL.toNanos());
            deadlines.forEach((exchange, deadline) -> {
                if (System.nanoTime() - deadline > 0) {
                    exchange.cancel();
                }
            });
            watching.set(false);
        } while (!deadlines.isEmpty() && watching.compareAndSet(false, true));
    }
}
