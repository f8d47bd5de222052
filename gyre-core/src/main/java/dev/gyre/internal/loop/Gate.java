package dev.gyre.internal.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.extension.Advice;
import dev.gyre.extension.Subagent;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.permission.Verdict;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.Decision;
import dev.gyre.permission.Denial;
import dev.gyre.permission.PermissionCallback;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides whether a call may run: the tool checks its input, then extensions, the rules and the host have their say, in
 * that order. Whatever breaks on the way keeps the call from running.
 */
final class Gate {
    static final Refused NOT_STARTED = new Refused(OpenCalls.NOT_STARTED, null);

    sealed interface Clearance {}

    record Cleared(Plan plan) implements Clearance {}

    /** With a denial if permission was refused, and none if the call was faulty. */
    record Refused(ToolOutput output, @Nullable Denial denial) implements Clearance {}

    record Deferred() implements Clearance {}

    private final Scope scope;

    private final Map<String, Decision> decisions = new HashMap<>();

    Gate(Scope scope) {
        this.scope = scope;
    }

    /** Takes a decision that was made after the question had been deferred. It is followed once. */
    void decided(Block.ToolCall call, Decision decision) {
        decisions.put(call.id(), decision);
    }

    /** Returns the plan of a call that only reads, that the rules allow, and that no extension watches. */
    Optional<Plan> planIfHarmless(Block.ToolCall call) {
        return tryPlan(call)
                .filter(plan -> plan.lane() == Plan.Lane.READ
                        && plan.verdict().behavior() == Behavior.ALLOW
                        && !scope.extensions().watches(call));
    }

    boolean isIn(Plan.Lane lane, Block.ToolCall call) {
        return tryPlan(call).filter(plan -> plan.lane() == lane).isPresent();
    }

    Clearance clear(Block.ToolCall call) {
        Decision decided = decisions.remove(call.id());
        if (decided == null) {
            return clear(call, (plan, advice) -> rule(plan, advice, this::ask));
        }
        return clear(
                call,
                (plan, advice) -> advice.ruling().compareTo(Advice.Ruling.DENY) >= 0
                        ? rule(plan, advice, this::ask)
                        : follow(decided, plan));
    }

    /** Clears a call that is not the model's, so nobody is asked. {@code consented} stands for the answer. */
    Clearance clearUnasked(Block.ToolCall call, boolean consented) {
        return clear(
                call,
                (plan, advice) -> rule(
                        plan,
                        advice,
                        (asked, reason) -> consented ? new Cleared(asked) : deny(asked, reason, List.of())));
    }

    private Clearance clear(Block.ToolCall call, BiFunction<Plan, Advice, Clearance> ruling) {
        try {
            Plan plan = plan(call);
            Advice advice =
                    scope.cancellation().interruptibly(() -> scope.extensions().beforeCall(plan.call(scope.agent())));
            return scope.cancellation().isCancelled()
                    ? NOT_STARTED
                    : ruling.apply(withInput(plan, advice.input()).withNote(advice.note()), advice);
        } catch (RuntimeException failure) {
            return scope.cancellation().isCancelled()
                    ? NOT_STARTED
                    : new Refused(ToolOutput.error(Texts.describe(failure)), null);
        }
    }

    private Clearance rule(Plan plan, Advice advice, BiFunction<Plan, String, Clearance> ask) {
        Verdict verdict = plan.verdict();
        if (verdict.behavior() == Behavior.DENY && (verdict.explicit() || advice.ruling() != Advice.Ruling.ALLOW)) {
            return deny(plan, verdict.reason(), verdict.suggestions());
        }
        boolean needsPerson =
                verdict.explicit() || (plan.action().access() instanceof Access.Interaction && advice.input() == null);
        return switch (advice.ruling()) {
            case FAIL -> new Refused(ToolOutput.error(advice.reason()), null);
            case DENY -> deny(plan, advice.reason(), List.of());
            case DEFER -> defer(plan);
            case ASK -> ask.apply(plan, advice.reason());
            case ALLOW ->
                verdict.behavior() == Behavior.ASK && needsPerson
                        ? ask.apply(plan, verdict.reason())
                        : new Cleared(plan);
            case NONE -> verdict.behavior() == Behavior.ASK ? ask.apply(plan, verdict.reason()) : new Cleared(plan);
        };
    }

    private Clearance ask(Plan plan, String reason) {
        if (!scope.permissions().mayAsk()) {
            return deny(plan, reason, plan.verdict().suggestions());
        }
        Subagent agent = scope.agent();
        PermissionRequest request = new PermissionRequest(
                plan.toolCall(),
                plan.action().access(),
                reason,
                plan.action().preview().get(),
                plan.verdict().suggestions(),
                agent == null ? null : agent.id());
        Optional<Decision> answered =
                scope.cancellation().interruptibly(() -> scope.extensions().answer(request));
        if (answered.isPresent()) {
            return follow(answered.get(), plan);
        }
        PermissionCallback callback = scope.callback();
        if (callback == null) {
            return deny(plan, reason + " Nobody is here to approve it.", request.suggestions());
        }
        scope.journal().append(new Entry.ApprovalAsked(plan.toolCall().id()));
        scope.outlet().awaitReader(); // so that a front end has shown what led to the question
        try {
            return follow(
                    scope.cancellation().abandonably(() -> requireNonNull(callback.decide(request), "no decision")),
                    plan);
        } catch (InterruptedException e) {
            return NOT_STARTED;
        } catch (ExecutionException e) {
            return deny(plan, "The question could not be answered: " + Texts.describe(e), List.of());
        }
    }

    private Clearance follow(Decision decision, Plan plan) {
        return switch (decision) {
            case Decision.Allow allow -> {
                Plan allowed = withInput(
                        plan,
                        requireNonNullElse(allow.input(), plan.toolCall().input())); // the wait may have been long
                allow.updates().forEach(scope.permissions()::apply);
                boolean forbidden = allowed.verdict().behavior() == Behavior.DENY
                        && allowed.verdict().explicit();
                yield forbidden ? deny(allowed, allowed.verdict().reason(), List.of()) : new Cleared(allowed);
            }
            case Decision.Deny deny -> {
                if (deny.interrupt()) {
                    scope.cancellation().cancel();
                }
                yield deny(plan, deny.message(), List.of());
            }
            case Decision.Defer defer -> defer(plan);
        };
    }

    private Clearance defer(Plan plan) {
        if (scope.agent() != null) {
            return deny(plan, "A subagent cannot wait for an approval. Leave this call to the main agent.", List.of());
        }
        scope.journal().append(new Entry.ApprovalAsked(plan.toolCall().id()));
        return new Deferred();
    }

    private static Refused deny(Plan plan, String reason, List<PermissionUpdate> suggestions) {
        return new Refused(
                ToolOutput.error("Permission denied. " + reason), new Denial(plan.toolCall(), reason, suggestions));
    }

    private Plan withInput(Plan plan, @Nullable ObjectNode input) {
        Block.ToolCall call = plan.toolCall();
        return input == null
                ? plan
                : plan(new Block.ToolCall(call.id(), call.name(), input)).withNote(plan.note());
    }

    /** A call that cannot be planned is not lost here: {@link #clear} meets the same failure, and reports it. */
    private Optional<Plan> tryPlan(Block.ToolCall call) {
        try {
            return Optional.of(plan(call));
        } catch (RuntimeException reportedLater) {
            return Optional.empty();
        }
    }

    private Plan plan(Block.ToolCall call) {
        Tool tool = scope.toolbox().find(call.name());
        ToolContext context = new CallContext(scope, call, tool);
        Action action = tool.prepare(call.input(), context);
        return new Plan(
                tool,
                call,
                context,
                action,
                scope.permissions().judge(tool.spec().name(), call.input(), action.access()),
                "");
    }
}
