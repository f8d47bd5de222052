package dev.gyre.internal.turn;

import dev.gyre.event.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Carries one turn's events to its reader. It is bounded, so a slow reader slows the turn. A cancelled turn is no longer
 * held up, as all that it still sends is one result for each open call.
 */
public final class EventChannel {
    private static final int CAPACITY = 1024;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition filled = lock.newCondition();
    private final Condition drained = lock.newCondition();
    private Deque<Event> waiting = new ArrayDeque<>();
    /** Events that the reader has taken over in one go, so that a fast stream does not fight for the lock. */
    private Deque<Event> taken = new ArrayDeque<>();

    private boolean inStep;
    private boolean readerWaits;
    private boolean released;
    private boolean discarding;

    public void put(Event event) {
        lock.lock();
        try {
            while (waiting.size() >= CAPACITY && !released) {
                drained.awaitUninterruptibly();
            }
            if (!discarding) {
                waiting.add(event);
                filled.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Waits until the reader, if it iterates, has taken all events and asks for another. */
    public void awaitReader() {
        lock.lock();
        try {
            while (inStep && !released && !(readerWaits && waiting.isEmpty())) {
                drained.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns the next event, or null once events are discarded. For the reader. */
    @Nullable
    Event take() throws InterruptedException {
        if (taken.isEmpty()) {
            lock.lockInterruptibly();
            try {
                readerWaits = true;
                while (waiting.isEmpty() && !discarding) {
                    drained.signalAll();
                    filled.await();
                }
                Deque<Event> empty = taken;
                taken = waiting;
                waiting = empty;
                if (taken.size() >= CAPACITY) {
                    drained.signalAll();
                }
            } finally {
                readerWaits = false;
                lock.unlock();
            }
        }
        return taken.poll();
    }

    /** For the reader. */
    boolean isReady() {
        if (!taken.isEmpty()) {
            return true;
        }
        lock.lock();
        try {
            return !waiting.isEmpty();
        } finally {
            lock.unlock();
        }
    }

    void keepInStep() {
        change(() -> inStep = true);
    }

    /** Stops holding the turn up. */
    void release() {
        change(() -> released = true);
    }

    /** Drops all events, as nobody will read them. */
    void discard() {
        change(() -> {
            released = true;
            discarding = true;
            waiting.clear();
        });
    }

    private void change(Runnable change) {
        lock.lock();
        try {
            change.run();
            drained.signalAll();
            filled.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
