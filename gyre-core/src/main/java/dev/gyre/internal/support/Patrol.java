package dev.gyre.internal.support;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs quick checks at an interval, for time limits that are seldom reached.
 *
 * <p>A timed wait sets and cancels a timer, which wakes another thread and costs more than most reads and calls. So they
 * wait untimed, and one virtual thread looks after them all. It ends when it finds nothing to check. It holds
 * nothing of a conversation that is not waiting, so the JVM has just one. Thread-safe.
 */
public final class Patrol {
    public static final Duration INTERVAL = Duration.ofMillis(100);

    public static final Patrol INSTANCE = new Patrol();

    private final Set<Runnable> checks = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean running = new AtomicBoolean();

    private Patrol() {}

    /** The check must neither block nor throw. The caller removes it. */
    public void add(Runnable check) {
        checks.add(check);
        if (!running.get() && running.compareAndSet(false, true)) {
            Thread.ofVirtual().name("gyre-patrol").start(this::run);
        }
    }

    public void remove(Runnable check) {
        checks.remove(check);
    }

    private void run() {
        do {
            LockSupport.parkNanos(INTERVAL.toNanos());
            checks.forEach(Runnable::run);
            running.set(false);
        } while (!checks.isEmpty() && running.compareAndSet(false, true));
    }
}
