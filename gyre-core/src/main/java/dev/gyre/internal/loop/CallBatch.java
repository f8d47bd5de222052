package dev.gyre.internal.loop;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.journal.Ending;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.OpenCall;
import dev.gyre.internal.request.Halt;
import dev.gyre.internal.support.Ids;
import dev.gyre.message.Block;
import dev.gyre.permission.Denial;
import dev.gyre.tool.ToolOutput;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Schedules the calls of one reply. Calls that only read run side by side, and start while the reply still streams.
 * Any other call waits until the reply is stored and the calls before it are done, and then runs alone; only subagents
 * run beside each other. Results are journalled in the order of the calls, and every call gets one.
 *
 * <p>For the turn's thread.
 */
final class CallBatch implements AutoCloseable {
    private static final int MAX_PARALLEL = 32;

    private final Scope scope;
    private final Gate gate;
    /** The first calls of the reply, which were started before it had ended. */
    private final Deque<RunningCall> early = new ArrayDeque<>();
    /** The calls whose results are not journalled yet, in order. All are in the same lane. */
    private final Deque<RunningCall> running = new ArrayDeque<>();

    private final ToolSummary summary = new ToolSummary();
    private boolean mayStartEarly = true;

    CallBatch(Scope scope, Gate gate) {
        this.scope = scope;
        this.gate = gate;
    }

    /** Takes a call of a reply that is still arriving, and starts it if it would do no harm to run it twice. */
    void offer(Block.ToolCall call) {
        Optional<Plan> plan =
                mayStartEarly && early.size() < MAX_PARALLEL ? gate.planIfHarmless(call) : Optional.empty();
        mayStartEarly = plan.isPresent();
        plan.ifPresent(harmless -> early.add(RunningCall.start(harmless, scope)));
    }

    /** Forgets the calls of an attempt that failed. */
    void discard() {
        early.forEach(RunningCall::abandon);
        early.clear();
        mayStartEarly = true;
    }

    /** Runs the open calls. It halts the turn on an interrupt, or with the rest still open if an approval is deferred. */
    void finish() {
        List<OpenCall> calls = scope.conversation().openCalls();
        if (calls.isEmpty()) {
            return;
        }
        scope.emit(new Event.Status(Event.Activity.RUNNING_TOOLS));
        calls.forEach(this::schedule);
        drain();
        scope.emit(summary.toEvent());
        if (scope.cancellation().isCancelled()) {
            throw new Halt(Result.Reason.ABORTED_TOOLS, "The turn was interrupted.");
        }
    }

    @Override
    public void close() {
        discard();
        running.forEach(RunningCall::abandon);
    }

    private void schedule(OpenCall open) {
        Block.ToolCall call = open.call();
        if (open.stage() == OpenCall.Stage.BROKEN || open.stage() == OpenCall.Stage.STARTED) {
            discard();
            end(call, OpenCalls.resultOfUnrun(open), null);
        } else if (!early.isEmpty() && early.getFirst().call().id().equals(call.id())) {
            track(early.removeFirst());
        } else {
            discard();
            admit(call);
        }
    }

    private void admit(Block.ToolCall call) {
        if (!running.isEmpty() && !gate.isIn(running.getLast().lane(), call)) {
            drain();
        }
        switch (isStopping() ? Gate.NOT_STARTED : gate.clear(call)) {
            case Gate.Cleared(Plan plan) -> start(plan);
            case Gate.Refused(ToolOutput output, Denial denial) -> end(call, output, denial);
            case Gate.Deferred() -> {
                drain();
                throw new Halt(Ending.DEFERRED);
            }
        }
    }

    private void start(Plan plan) {
        if (!running.isEmpty() && running.getLast().lane() != plan.lane()) {
            drain(); // a hook or the host has rewritten the call
        }
        if (plan.lane() != Plan.Lane.READ) {
            scope.outlet().awaitReader();
        }
        if (isStopping()) {
            end(plan.toolCall(), OpenCalls.NOT_STARTED, null);
            return;
        }
        if (plan.lane() != Plan.Lane.READ) {
            scope.journal().append(new Entry.CallStarted(plan.toolCall().id()));
        }
        track(RunningCall.start(plan, scope));
        if (plan.lane() == Plan.Lane.ALONE) {
            drain();
        }
    }

    private void track(RunningCall call) {
        running.add(call);
        scope.emit(new Event.Progress(call.call(), Duration.ZERO, ""));
        if (running.size() >= MAX_PARALLEL) {
            collectOldest();
        }
    }

    private void drain() {
        while (!running.isEmpty()) {
            collectOldest();
        }
    }

    private void collectOldest() {
        RunningCall oldest = running.removeFirst();
        record(oldest.call(), oldest.await(), null);
    }

    private void end(Block.ToolCall call, ToolOutput output, @Nullable Denial denial) {
        drain();
        record(call, output, denial);
    }

    private void record(Block.ToolCall call, ToolOutput output, @Nullable Denial denial) {
        scope.journal().append(new Entry.CallEnded(Ids.next(), call.id(), output, denial));
        summary.add(call, output.isError());
    }

    private boolean isStopping() {
        return scope.cancellation().isCancelled() || scope.inbox().stopReason().isPresent();
    }
}
