package dev.gyre.internal.worker;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.error.GyreException;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.internal.cluster.Ledger;
import dev.gyre.internal.cluster.Mark;
import dev.gyre.internal.cluster.Request;
import dev.gyre.internal.cluster.TurnOptions;
import dev.gyre.internal.journal.Ending;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.store.StoreRules;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.workflow.Steps;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionMode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One conversation on this worker: its hold, and the engine that stays open between steps. Each method goes by the
 * journal alone, so it may follow a worker that died between any two records. For one thread at a time, except for
 * {@link #interrupt} and {@link #abandon}.
 */
final class OpenConversation implements AutoCloseable {
    /** This command would continue the conversation under a new id, which the client and the workflow do not know. */
    private static final Pattern CLEAR = Pattern.compile("/clear(\\s.*)?", Pattern.DOTALL);

    private final WorkerSetup setup;
    private final Gyre gyre;
    private final String sessionId;
    private final Hold hold;
    private @Nullable Request request;
    private @Nullable TurnOptions engineOptions;
    private volatile @Nullable QueryEngine engine;

    OpenConversation(WorkerSetup setup, Gyre gyre, String sessionId) {
        this.setup = setup;
        this.gyre = gyre;
        this.sessionId = sessionId;
        this.hold = new Hold(setup.store(), sessionId);
    }

    Hold hold() {
        return hold;
    }

    /** Runs one step, unless the request is over or the files are another worker's. */
    Steps.Progress step(String requestId) {
        boolean stored = hold.look();
        if (hold.ledger(ledger -> ledger.isOver(requestId)) || !seesTheFiles()) {
            return progress(requestId);
        }
        Request next = request(requestId);
        if (next == null) {
            return end(requestId, refused(new GyreException("The request is not in the worker's store.")));
        }
        TurnOptions options = optionsOf(next);
        Path folder;
        try {
            folder = folder(options);
        } catch (GyreException refusal) {
            return end(requestId, refused(refusal));
        }
        if (take(stored, folder, requestId, options) && seesTheFiles()) {
            place(folder);
            play(next, folder, options);
        }
        return progress(requestId);
    }

    Steps.Progress end(String requestId, Ending ending) {
        boolean stored = hold.look();
        if (!hold.ledger(ledger -> ledger.isOver(requestId))
                && take(stored, setup.volume().root(), requestId, TurnOptions.NONE)) {
            finish(ending, "");
        }
        return progress(requestId);
    }

    void interrupt() {
        QueryEngine running = engine;
        if (running != null) {
            running.interrupt();
        }
    }

    /** Stops the step and stores nothing more, so that another worker finds the turn as a crash would leave it. */
    void abandon() {
        hold.lose();
        interrupt();
    }

    @Override
    public void close() {
        try {
            closeEngine();
        } finally {
            hold.release();
        }
    }

    /** Returns false if the request turns out to have ended since the journal was looked at. */
    private boolean take(boolean stored, Path folder, String requestId, TurnOptions options) {
        hold.take(stored, folder);
        if (!hold.ledger(ledger -> ledger.knows(requestId))) {
            hold.append(new Mark.Taken(requestId, options).toEntry());
        }
        return hold.ledger(ledger -> ledger.isAt(requestId));
    }

    private void place(Path folder) {
        Mark.Placed here = new Mark.Placed(setup.volume().id(), setup.worker(), folder);
        if (!hold.ledger(Ledger::place).equals(Optional.of(here))) {
            hold.append(here.toEntry());
        }
    }

    private void play(Request next, Path folder, TurnOptions options) {
        if (next instanceof Request.Submit submit && !submit.prompt().query() && hold.ledger(Ledger::hasStoredPrompt)) {
            finish(Ending.COMPLETED, "");
            return;
        }
        Turn turn;
        try {
            turn = turn(next, engine(folder, options));
        } catch (GyreException | IllegalArgumentException refusal) {
            finish(refused(refusal), "");
            return;
        }
        Result result = turn.result();
        if (hold.isLost()) {
            throw StoreRules.released(sessionId);
        } else if (result.reason() != Result.Reason.PAUSED) {
            if (!hold.ledger(ledger -> ledger.isOver(next.id()))) {
                finish(new Ending(result.reason(), String.join(" ", result.errors())), result.text());
            }
        } else if (hold.ledger(Ledger::replies) >= options.maxTurns()) {
            finish(
                    new Ending(
                            Result.Reason.MAX_TURNS,
                            "Reached the client's limit of " + options.maxTurns() + " model calls."),
                    "");
        }
    }

    private Turn turn(Request next, QueryEngine opened) {
        return switch (next) {
            case Request.Submit submit when hold.ledger(Ledger::hasStoredPrompt) -> opened.resumeTurn();
            case Request.Submit submit -> opened.submitMessage(checked(submit.prompt()));
            case Request.Decide decide
            when opened.pendingApproval()
                    .filter(call -> call.id().equals(decide.callId()))
                    .isPresent() -> {
                if (!setup.approvals() && decide.decision() instanceof Decision.Allow) {
                    throw new GyreException("This worker's operator does not let clients approve calls.");
                }
                yield opened.resumeTurn(decide.decision());
            }
            case Request.Decide decide when hold.ledger(Ledger::hasStartedTurn) -> opened.resumeTurn();
            case Request.Decide decide ->
                throw new GyreException("Call " + decide.callId() + " is not waiting for an approval.");
        };
    }

    private static Prompt checked(Prompt prompt) {
        if (prompt.origin() != Prompt.Origin.LITERAL
                && CLEAR.matcher(prompt.text().strip()).matches()) {
            throw new GyreException("/clear is not available on a cluster. Start a new conversation.");
        }
        return prompt;
    }

    private void finish(Ending ending, String text) {
        hold.append(
                hold.ledger(Ledger::hasStartedTurn)
                        ? new Entry.TurnEnded(ending, Instant.now(), List.of())
                        : new Mark.Closed(ending.reason(), ending.error(), text).toEntry());
    }

    private QueryEngine engine(Path folder, TurnOptions options) {
        QueryEngine open = engine;
        if (open != null && options.equals(engineOptions)) {
            return open;
        }
        closeEngine();
        EngineBuilder builder = setup.engines()
                .apply(gyre, folder)
                .resume(sessionId)
                .pauseAfterEachStep()
                .deny(options.deny().toArray(String[]::new))
                .askAbout(options.ask().toArray(String[]::new))
                .extension(context -> new Announcer(hold));
        Optional.ofNullable(options.model()).ifPresent(builder::model);
        Optional.ofNullable(options.schema()).ifPresent(builder::outputSchema);
        if (setup.approvals()) {
            builder.permissionCallback(request -> Decision.defer());
        }
        open = builder.open();
        engine = open;
        narrow(open, options.mode());
        engineOptions = options;
        return open;
    }

    private static void narrow(QueryEngine opened, @Nullable PermissionMode mode) {
        PermissionMode given = opened.permissionMode();
        if (mode != null && mode != given) {
            if (!TurnOptions.narrows(mode, given)) {
                throw new GyreException("The worker's permission mode is " + given.id() + ", and " + mode.id()
                        + " is not within it. A client can only narrow the permissions.");
            }
            opened.setPermissionMode(mode);
        }
    }

    private void closeEngine() {
        QueryEngine open = engine;
        engine = null;
        engineOptions = null;
        if (open != null) {
            open.close();
        }
    }

    private @Nullable Request request(String requestId) {
        if (request == null || !request.id().equals(requestId)) {
            request = Request.fetch(setup.store(), sessionId, requestId).orElse(null);
        }
        return request;
    }

    private TurnOptions optionsOf(Request next) {
        return next instanceof Request.Decide
                ? hold.ledger(Ledger::turnOptions).continuedWith(next.options())
                : next.options();
    }

    private Path folder(TurnOptions options) {
        Optional<Path> own = hold.ledger(Ledger::place).map(Mark.Placed::folder);
        Path folder = setup.volume()
                .project(requireNonNullElse(
                        options.folder(), own.map(Path::toString).orElse("")));
        if (own.isPresent() && !own.get().equals(folder)) {
            throw new GyreException("This conversation works in " + own.get() + ", and cannot move to " + folder + ".");
        }
        return folder;
    }

    private boolean seesTheFiles() {
        return hold.ledger(Ledger::place)
                .map(place -> place.volume().equals(setup.volume().id()))
                .orElse(true);
    }

    private Steps.Progress progress(String requestId) {
        Optional<Mark.Placed> place = hold.ledger(Ledger::place);
        return new Steps.Progress(
                hold.ledger(ledger -> ledger.isOver(requestId)),
                hold.position(),
                place.map(Mark.Placed::volume).orElse(null),
                hold.isTaken() && seesTheFiles() ? setup.worker() : null);
    }

    private static Ending refused(RuntimeException refusal) {
        return new Ending(Result.Reason.TURN_SETUP_FAILED, Texts.describe(refusal));
    }
}
