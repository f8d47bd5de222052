package dev.gyre.temporal;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.cluster.Mark;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Polls the store for the events of one request. The longer there are none, the less often it asks. Thread-safe. */
final class Feed {
    private static final long SHORTEST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 500;
    /** An event is late by at most this fraction of the silence before it. */
    private static final int SILENCE_PER_PAUSE = 2;

    private final ConversationClient client;
    private final String requestId;
    private final long from;
    private final Supplier<Follower> followers;
    private final Consumer<Follower> whenDone;
    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Follower.Positioned> ready = new ConcurrentLinkedQueue<>();
    private @Nullable Follower follower;
    private volatile @Nullable Result result;
    private volatile long position;

    Feed(
            ConversationClient client,
            String requestId,
            long from,
            Supplier<Follower> followers,
            Consumer<Follower> whenDone) {
        this.client = client;
        this.requestId = requestId;
        this.from = from;
        this.followers = followers;
        this.whenDone = whenDone;
        this.position = from;
    }

    String requestId() {
        return requestId;
    }

    long position() {
        return position;
    }

    boolean isReady() {
        return !ready.isEmpty() || isOver();
    }

    boolean isOver() {
        return result != null;
    }

    /** Returns the next event, and the result again once all have been taken. */
    Event next() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            if (!isReady()) {
                await();
            }
            Follower.Positioned positioned = ready.poll();
            if (positioned == null) {
                return requireNonNull(result);
            }
            position = Math.max(position, positioned.next());
            return positioned.event();
        } finally {
            lock.unlock();
        }
    }

    /** Ends the feed with an error of the client's own. */
    void fail(Result.Reason reason, String error) {
        lock.lock();
        try {
            add(new Follower.Positioned(follower().resultOf(new Mark.Closed(reason, error, "")), position));
        } finally {
            lock.unlock();
        }
    }

    private void await() throws InterruptedException {
        try {
            while (!pollFor(client.patience())) {
                Optional<String> stalled = client.whyStalled(requestId);
                if (stalled.isPresent() && !poll()) { // it may have ended just before the question
                    fail(Result.Reason.ENGINE_ERROR, stalled.get());
                }
            }
        } catch (GyreException failure) {
            fail(Result.Reason.ENGINE_ERROR, failure.getMessage() + " Request " + requestId + " may still be running.");
        }
    }

    private boolean pollFor(Duration limit) throws InterruptedException {
        long start = System.nanoTime();
        while (!poll()) {
            Duration silence = Duration.ofNanos(System.nanoTime() - start);
            if (silence.compareTo(limit) > 0) {
                return false;
            }
            Thread.sleep(
                    Math.clamp(silence.toMillis() / SILENCE_PER_PAUSE, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS));
        }
        return true;
    }

    private boolean poll() {
        if (!isReady()) {
            follower().catchUp(requestId, from).forEach(this::add);
            if (isOver()) {
                whenDone.accept(follower());
            }
        }
        return isReady();
    }

    private void add(Follower.Positioned positioned) {
        if (!isOver()) {
            ready.add(positioned);
            result = positioned.event() instanceof Result last ? last : null;
        }
    }

    private Follower follower() {
        if (follower == null) {
            follower = followers.get();
        }
        return follower;
    }
}
