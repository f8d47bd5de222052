package dev.gyre.internal.turn;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.event.TurnFailedException;
import dev.gyre.internal.schema.RecordBinding;
import dev.gyre.internal.tool.AnswerTool;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicBoolean;

/** The caller's side of a turn. The engine does not refer to it, so one that the caller drops can be noticed. */
final class TurnHandle implements Turn {
    private final TurnThread run;
    private final AtomicBoolean iterated = new AtomicBoolean();

    /** Starts the cleaner's thread only when a turn is first iterated. */
    private static final class Abandoned {
        static final Cleaner CLEANER = Cleaner.create();
    }

    TurnHandle(TurnThread run) {
        this.run = run;
    }

    @Override
    public Iterator<Event> iterator() {
        if (!iterated.compareAndSet(false, true)) {
            throw new IllegalStateException("A turn can be iterated only once.");
        }
        run.channel().keepInStep();
        run.start(null);
        Cleaner.Cleanable watch = Abandoned.CLEANER.register(this, run::abandon);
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
                try {
                    Event event = run.next();
                    ended = event instanceof Result;
                    if (ended) {
                        watch.clean();
                    }
                    return event;
                } finally {
                    Reference.reachabilityFence(TurnHandle.this);
                }
            }
        };
    }

    @Override
    public Result result() {
        try {
            run.start(null);
            return run.result();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public <T extends Record> T as(Class<T> type) {
        if (!run.start(AnswerTool.of(type))) {
            throw new IllegalStateException("Ask for a typed answer before the turn is started or read.");
        }
        Result result = run.result();
        if (result.structuredOutput() == null) {
            throw new TurnFailedException(result);
        }
        return RecordBinding.bind(result.structuredOutput(), type);
    }

    @Override
    public Turn start() {
        run.start(null);
        return this;
    }

    @Override
    public boolean isReady() {
        return run.channel().isReady();
    }

    @Override
    public void close() {
        run.close();
    }
}
