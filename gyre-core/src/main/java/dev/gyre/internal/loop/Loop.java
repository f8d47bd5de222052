package dev.gyre.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Ending;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.TurnState;
import dev.gyre.internal.message.ValidHistory;
import dev.gyre.internal.request.Halt;
import dev.gyre.internal.support.Ids;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.model.ModelException;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import dev.gyre.permission.Decision;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The agent loop. A step asks the model, runs the calls of its reply, and decides whether the turn goes on. It works
 * from the journal alone, so any step can be run by another process, or after a crash.
 */
public final class Loop {
    private static final int MAX_ANSWER_TRIES = 5;
    private static final int MAX_CUT_OFFS_IN_A_ROW = 3;
    private static final int MAX_TIMES_SENT_BACK = 8;
    private static final String ANSWER_MISSING = "answer_missing";
    private static final String SENT_BACK = "sent_back";

    private final Scope scope;

    private final Gate gate;

    /** Takes the decision on the approval that the journal has open, if there is one. */
    public Loop(Scope scope, @Nullable Decision decision) {
        this.scope = scope;
        this.gate = new Gate(scope);
        if (decision != null) {
            scope.conversation().pendingApproval().ifPresent(call -> gate.decided(call, decision));
        }
    }

    /** Runs steps until the turn ends. */
    public Ending run() {
        Optional<Ending> ending;
        do {
            ending = step();
        } while (ending.isEmpty());
        return ending.get();
    }

    /** Runs one step, or what is left of one. Returns how the turn ends, if it does. */
    public Optional<Ending> step() {
        try (CallBatch batch = new CallBatch(scope, gate)) {
            if (modelIsNext()) {
                checkLimits();
                askModel(batch);
            }
            boolean hadCalls = !scope.conversation().openCalls().isEmpty();
            batch.finish();
            return decide(hadCalls);
        } catch (Halt halt) {
            return Optional.of(halt.ending());
        }
    }

    private boolean modelIsNext() {
        Conversation conversation = scope.conversation();
        return conversation.openCalls().isEmpty() && (!conversation.endsWithReply() || modelHasPaused());
    }

    /** The server stopped in the middle of its own work, and goes on when it is sent its reply back, and no more. */
    private boolean modelHasPaused() {
        Entry.Replied last = turn().lastReply();
        return last != null
                && scope.conversation().endsWithReply()
                && (last.stopReason() == StopReason.PAUSE_TURN || last.stopReason() == StopReason.COMPACTION);
    }

    private void checkLimits() {
        scope.outlet().awaitReader();
        if (scope.cancellation().isCancelled()) {
            throw Halt.interrupted();
        }
        if (turn().steps() >= scope.maxTurns()) {
            throw new Halt(
                    Result.Reason.MAX_TURNS, "Reached the limit of " + scope.maxTurns() + " model calls in this turn.");
        }
    }

    private void askModel(CallBatch batch) {
        if (!modelHasPaused()) {
            scope.inbox().deliver();
        }
        stopIfAsked();
        Repair repair = new Repair(scope);
        while (true) {
            scope.compactor().beforeRequest();
            scope.emit(new Event.Status(Event.Activity.REQUESTING));
            long start = System.nanoTime();
            try {
                Reply reply = scope.requester().next(new ReplyWatcher(scope.outlet(), batch));
                store(reply, Duration.ofNanos(System.nanoTime() - start));
                return;
            } catch (ModelException failure) {
                repair.orHalt(failure);
            }
        }
    }

    private void store(Reply reply, Duration duration) {
        Message message = new Message(Ids.next(), Role.ASSISTANT, ValidHistory.sendable(reply.content()), false);
        Set<String> broken = reply.stopReason().isCutOff()
                ? message.blocks(Block.ToolCall.class).stream()
                        .map(Block.ToolCall::id)
                        .collect(Collectors.toSet())
                : reply.brokenCalls();
        String model = scope.requester().model().name();
        scope.journal()
                .append(new Entry.Replied(
                        message,
                        reply.id(),
                        model,
                        reply.stopReason(),
                        broken,
                        reply.usage(),
                        reply.charges(),
                        duration));
    }

    private Optional<Ending> decide(boolean hadCalls) {
        stopIfAsked();
        if (turn().cutOffsInARow() > 0) {
            return continueAfterCutOff(hadCalls);
        }
        if (turn().schema() != null && !turn().hasAnswer()) {
            return demandAnswer(hadCalls);
        }
        boolean finished = hadCalls ? turn().answeredInLastStep() : !modelHasPaused();
        return finished ? finish() : Optional.empty();
    }

    private Optional<Ending> continueAfterCutOff(boolean hadCalls) {
        if (turn().cutOffsInARow() > MAX_CUT_OFFS_IN_A_ROW) {
            return Optional.of(new Ending(
                    Result.Reason.MODEL_ERROR,
                    "The model's reply was cut off " + turn().cutOffsInARow() + " times in a row. Raise maxTokens."));
        }
        if (requireNonNull(turn().lastReply()).stopReason() == StopReason.MODEL_CONTEXT_WINDOW_EXCEEDED) {
            long tokens = scope.conversation().tokens();
            scope.compactor().shrink(new ModelException.Overflow(tokens, tokens));
        }
        return hadCalls
                ? Optional.empty()
                : note("cut_off", "Your reply was cut off. Go on exactly where it stopped, and repeat nothing.");
    }

    private Optional<Ending> demandAnswer(boolean hadCalls) {
        boolean omitted = !hadCalls && !modelHasPaused();
        if (turn().wrongAnswers() + turn().notes(ANSWER_MISSING) + (omitted ? 1 : 0) >= MAX_ANSWER_TRIES) {
            return Optional.of(new Ending(
                    Result.Reason.STRUCTURED_OUTPUT_RETRY_EXHAUSTED,
                    "The model gave no answer that fits the schema in " + MAX_ANSWER_TRIES + " tries."));
        }
        return omitted
                ? note(ANSWER_MISSING, "Now give your answer by calling the " + TurnState.ANSWER + " tool.")
                : Optional.empty();
    }

    /** The model is done, unless more input has come or an extension sends it back to work. */
    private Optional<Ending> finish() {
        if (scope.cancellation().interruptibly(scope.inbox()::awaitInput)) {
            scope.inbox().deliver();
            return Optional.empty();
        }
        int sentBack = turn().notes(SENT_BACK);
        Optional<String> objection = scope.cancellation()
                .interruptibly(() -> scope.extensions().beforeStop(turn().prose(), sentBack > 0, scope.agent()));
        stopIfAsked();
        if (objection.isPresent() && sentBack < MAX_TIMES_SENT_BACK) {
            return note(SENT_BACK, objection.get());
        }
        objection.ifPresent(text -> scope.emit(new Event.Warning(
                "stop_hook", "The model was sent back to work " + sentBack + " times; the turn ends regardless.")));
        return Optional.of(Ending.COMPLETED);
    }

    private void stopIfAsked() {
        if (scope.cancellation().isCancelled()) {
            throw Halt.interrupted();
        }
        scope.inbox().stopReason().ifPresent(reason -> {
            throw new Halt(Result.Reason.HOOK_STOPPED, reason);
        });
    }

    private Optional<Ending> note(String cause, String text) {
        scope.journal().append(new Entry.Appended(Message.note(text), cause));
        return Optional.empty();
    }

    private TurnState turn() {
        return scope.conversation().turn();
    }
}
