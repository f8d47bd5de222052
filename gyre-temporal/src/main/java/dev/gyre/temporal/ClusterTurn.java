package dev.gyre.temporal;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.event.TurnFailedException;
import dev.gyre.internal.cluster.Request;
import dev.gyre.internal.cluster.TurnOptions;
import dev.gyre.internal.journal.TurnState;
import dev.gyre.internal.schema.RecordBinding;
import dev.gyre.internal.support.Texts;
import dev.gyre.tool.Tool;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A turn on a cluster. It is submitted when it is first read or started. From then on it does not wait for its reader,
 * and outlives this process; only {@link #close} or an interrupt stops it. Its events come from the store, so there are
 * none of those that only report progress. Thread-safe.
 */
public final class ClusterTurn implements Turn {
    private final Feed feed;
    private final ConversationClient client;
    private final TurnOptions options;
    private final @Nullable Function<TurnOptions, Request> request;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicBoolean iterated = new AtomicBoolean();
    private boolean started;
    private boolean interrupted;

    /** With no request, it follows a request that has been submitted. */
    ClusterTurn(
            Feed feed,
            ConversationClient client,
            TurnOptions options,
            @Nullable Function<TurnOptions, Request> request) {
        this.feed = feed;
        this.client = client;
        this.options = options;
        this.request = request;
        this.started = request == null;
    }

    public String requestId() {
        return feed.requestId();
    }

    /** Returns the journal position after the events that have been read, for {@link ClusterEngine#attach}. */
    public long position() {
        return feed.position();
    }

    /** Submits the turn, and returns once it is durable. If that fails, {@link #isReady} is true and the result says why. */
    @Override
    public ClusterTurn start() {
        submit(options);
        return this;
    }

    @Override
    public Iterator<Event> iterator() {
        if (iterated.getAndSet(true)) {
            throw new IllegalStateException("A turn can be iterated only once.");
        }
        start();
        return new Iterator<>() {
            private boolean ended;

            @Override
            public boolean hasNext() {
                return !ended;
            }

            @Override
            public Event next() {
                if (ended) {
                    throw new NoSuchElementException();
                }
                Event event = take();
                ended = event instanceof Result;
                return event;
            }
        };
    }

    @Override
    public Result result() {
        start();
        while (true) {
            if (take() instanceof Result result) {
                return result;
            }
        }
    }

    @Override
    public <T extends Record> T as(Class<T> type) {
        ObjectNode schema = Tool.of(TurnState.ANSWER, "The answer.", type, answer -> answer)
                .spec()
                .inputSchema();
        if (!submit(options.withSchema(schema)) && request != null) {
            throw new IllegalStateException("Ask for a typed answer before the turn is started or read.");
        }
        Result result = result();
        return RecordBinding.bind(
                Optional.ofNullable(result.structuredOutput()).orElseThrow(() -> new TurnFailedException(result)),
                type);
    }

    @Override
    public boolean isReady() {
        return feed.isReady();
    }

    @Override
    public void close() {
        if (interrupt()) {
            result();
        }
    }

    /** Returns false if the turn is known to be over. One that has not been submitted never will be. */
    boolean interrupt() {
        lock.lock();
        try {
            if (feed.isOver()) {
                return false;
            } else if (!started) {
                started = true;
                feed.fail(Result.Reason.ABORTED_STREAMING, "The turn was interrupted.");
            } else if (!interrupted) {
                client.interrupt(requestId());
            }
            interrupted = true;
            return true;
        } finally {
            lock.unlock();
        }
    }

    private boolean submit(TurnOptions given) {
        lock.lock();
        try {
            if (started) {
                return false;
            }
            started = true;
            client.send(requireNonNull(request).apply(given));
            return true;
        } catch (GyreException failure) {
            feed.fail(Result.Reason.TURN_SETUP_FAILED, Texts.describe(failure));
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** An interrupt of the reader interrupts the turn, and the reader still gets the result. */
    private Event take() {
        try {
            return feed.next();
        } catch (InterruptedException e) {
            try {
                interrupt();
                return take();
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }
}
