package dev.gyre.internal.support;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * The request to stop one turn. The turn's own thread is interrupted only inside {@link #interruptibly}, so an
 * interrupt can never land in the middle of a write to the journal. Thread-safe.
 */
public final class Cancellation {
    private final Set<Runnable> listeners = new LinkedHashSet<>();
    private volatile boolean cancelled;

    /** Ends a subscription. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    /** Work that may throw. */
    @FunctionalInterface
    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Runs the listeners under the lock, so that none runs after its registration was closed. */
    public synchronized void cancel() {
        if (!cancelled) {
            cancelled = true;
            List.copyOf(listeners).forEach(Runnable::run);
        }
    }

    /** Runs a listener, which must not block, on cancellation, or at once if that has happened. */
    public synchronized Registration onCancel(Runnable listener) {
        listeners.add(listener);
        if (cancelled) {
            listener.run();
        }
        return () -> remove(listener);
    }

    /** Runs work on this thread, which cancellation interrupts. The interrupt does not outlast the work. */
    public <T, E extends Exception> T interruptibly(Work<T, E> work) throws E {
        try (Registration ignored = onCancel(Thread.currentThread()::interrupt)) {
            return work.run();
        } finally {
            Thread.interrupted();
        }
    }

    /**
     * Runs foreign code on a thread of its own, so that cancellation ends the wait even if that code ignores interrupts.
     *
     * @throws InterruptedException on cancellation
     */
    public <T> T abandonably(Callable<T> work) throws InterruptedException, ExecutionException {
        FutureTask<T> task = new FutureTask<>(work);
        try (Registration ignored = onCancel(() -> task.cancel(true))) {
            Thread.startVirtualThread(task);
            return task.get();
        } catch (CancellationException e) {
            throw new InterruptedException("cancelled");
        }
    }

    /** Waits for a time, or until cancellation. */
    public void sleep(Duration time) {
        try {
            interruptibly(() -> {
                Thread.sleep(time);
                return time;
            });
        } catch (InterruptedException cutShort) {
            // The caller learns of it from isCancelled().
        }
    }

    private synchronized void remove(Runnable listener) {
        listeners.remove(listener);
    }
}
