package dev.gyre.internal.turn;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.internal.tool.AnswerTool;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The thread of one turn, and its result. The engine holds this, and the caller holds a {@link TurnHandle}. Thread-safe. */
public final class TurnThread {
    /** The work of a turn. It reports every failure in its result. */
    public interface Work {
        Cancellation cancellation();

        Result play(EventChannel channel, @Nullable AnswerTool answerTool);

        /** Returns the result of a turn that was closed before it started. */
        Result skip();
    }

    private final Work work;
    private final EventChannel channel = new EventChannel();
    private final Cancellation cancellation;
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private final AtomicBoolean started = new AtomicBoolean();
    private volatile Thread owner = Thread.currentThread();

    public TurnThread(Work work) {
        this.work = work;
        this.cancellation = work.cancellation();
        cancellation.onCancel(channel::release);
    }

    public Turn handle() {
        return new TurnHandle(this);
    }

    public boolean isOver() {
        return result.isDone();
    }

    /** Returns whether the turn's reader has moved on: it is the calling thread, or has died. */
    public boolean isAbandoned() {
        Thread reader = owner;
        return reader.equals(Thread.currentThread()) || !reader.isAlive();
    }

    public void interrupt() {
        cancellation.cancel();
    }

    /** Cancels the turn and waits for its end. */
    public void close() {
        abandon();
        result.join();
    }

    void abandon() {
        if (!isOver()) {
            cancellation.cancel();
        }
        if (started.compareAndSet(false, true)) {
            end(work.skip());
        }
    }

    /** Starts the turn, and returns false if it had been started before. */
    boolean start(@Nullable AnswerTool answerTool) {
        owner = Thread.currentThread();
        if (!started.compareAndSet(false, true)) {
            return false;
        }
        Thread.ofVirtual()
                .name("gyre-turn")
                .uncaughtExceptionHandler((thread, error) -> {
                    result.completeExceptionally(error);
                    channel.discard();
                })
                .start(() -> end(work.play(channel, answerTool)));
        return true;
    }

    EventChannel channel() {
        return channel;
    }

    /** Returns the next event, which is the result if the others were discarded. */
    Event next() {
        return throughInterrupts(() -> {
            Event event = channel.take();
            return event != null ? event : awaitResult();
        });
    }

    Result result() {
        channel.discard();
        return throughInterrupts(this::awaitResult);
    }

    private Result awaitResult() throws InterruptedException {
        try {
            return result.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("The turn's thread died", e.getCause());
        }
    }

    /** An interrupt of the reader cancels the turn, which then ends soon. The reader still gets the result. */
    private <T> T throughInterrupts(Cancellation.Work<T, InterruptedException> wait) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return wait.run();
                } catch (InterruptedException e) {
                    interrupted = true;
                    cancellation.cancel();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The engine is free before the reader sees the result, so that it can submit the next message at once. */
    private void end(Result last) {
        result.complete(last);
        channel.release();
        channel.put(last);
    }
}
