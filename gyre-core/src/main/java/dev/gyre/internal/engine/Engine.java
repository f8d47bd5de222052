package dev.gyre.internal.engine;

import dev.gyre.event.Turn;
import dev.gyre.extension.Extension;
import dev.gyre.internal.request.Budget;
import dev.gyre.internal.tool.AnswerTool;
import dev.gyre.internal.turn.TurnThread;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Decision;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Admits one turn at a time to a session, and replaces the session when the conversation is cleared. Thread-safe. */
public final class Engine implements AutoCloseable {
    private final Shared shared;
    private final Options options;
    private final Budget budget;
    private final @Nullable AnswerTool answerTool;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile Session session;
    private volatile @Nullable TurnThread turn;
    private volatile boolean cancelled;
    private Extension.@Nullable Start pendingStart;
    private boolean closed;

    public Engine(Shared shared, Options options) {
        this.shared = shared;
        this.options = options;
        this.budget = new Budget(options.maxBudgetUsd);
        this.answerTool = options.outputSchema == null ? null : AnswerTool.of(options.outputSchema);
        this.session = Session.open(shared, options, budget);
        this.pendingStart = options.resume == Options.Resume.NONE
                        || session.journal().conversation().messages().isEmpty()
                ? Extension.Start.STARTUP
                : options.fork ? Extension.Start.FORK : Extension.Start.RESUME;
    }

    public Session session() {
        return session;
    }

    public Turn submit(Prompt prompt) {
        return admit(new TurnPlay.NewPrompt(prompt));
    }

    /** Goes on with a turn that was deferred, paused or cut short by a crash. */
    public Turn resume(@Nullable Decision decision) {
        return admit(new TurnPlay.Resumption(decision));
    }

    public void queue(Prompt prompt) {
        session.mailbox().queue(prompt);
    }

    public List<Prompt> takeQueued() {
        return session.mailbox().takePrompts();
    }

    public void interrupt() {
        TurnThread running = turn;
        if (running != null) {
            running.interrupt();
        }
    }

    /** Interrupts the running turn and every later one. */
    public void cancel() {
        cancelled = true;
        interrupt();
    }

    /** Runs work that no turn may run beside. */
    public <T> T whileIdle(Function<Session, T> work) {
        lock.lock();
        try {
            if (closed) {
                throw new IllegalStateException("The engine is closed.");
            }
            TurnThread last = turn;
            if (last != null && !last.isOver()) {
                if (!last.isAbandoned()) {
                    throw new IllegalStateException(
                            "A turn is running. Wait for its result, interrupt it, or queue the prompt.");
                }
                last.close();
            }
            return work.apply(session);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            if (closed) {
                return;
            }
            closed = true;
        } finally {
            lock.unlock();
        }
        try {
            if (turn != null) {
                turn.close();
            }
        } finally {
            session.close();
        }
    }

    @Nullable
    AnswerTool answerTool() {
        return answerTool;
    }

    /** Returns why the session starts, if its extensions have not been told yet. For the turn's thread. */
    Optional<Extension.Start> takeStart() {
        Optional<Extension.Start> start = Optional.ofNullable(pendingStart);
        pendingStart = null;
        return start;
    }

    /**
     * Goes on in a new session, and closes the old one. What the caller has set on the engine stays: the model, the
     * permissions and the queued prompts. For the turn's thread.
     */
    void clear() {
        Session old = session;
        Session next = Session.open(shared, options.afresh(), budget);
        next.models().takeOver(old.models());
        next.permissions().takeOver(old.permissions());
        next.news().modeIsKnown();
        old.mailbox().takePrompts().forEach(next.mailbox()::queue);
        session = next;
        pendingStart = Extension.Start.CLEAR;
        try (old) {
            old.extensions().sessionCleared();
        }
    }

    private Turn admit(TurnPlay.Input input) {
        return whileIdle(current -> {
            TurnThread next = new TurnThread(new TurnPlay(this, current, input));
            turn = next;
            if (cancelled) {
                next.interrupt();
            }
            current.extensions().turnSubmitted();
            return next.handle();
        });
    }
}
