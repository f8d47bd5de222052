package dev.gyre.internal.request;

import static java.util.Objects.requireNonNull;

import dev.gyre.cost.Charge;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.extension.Extension;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.message.ValidHistory;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.message.Message;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Gets whole replies for one turn. It is the only place where a request is built, retried or paid for. An interrupt, a
 * spent budget and a refusal end the turn with a {@link Halt}. For the turn's thread.
 */
public final class Requester {
    /** The state key of the tokens that were left of the task budget at the last compaction. */
    public static final String TASK_BUDGET_LEFT = "task_budget_left";

    private static final int FAILURES_BEFORE_FALLBACK = 3;
    private static final int LEAST_LOWERED_OUTPUT = 4096;

    private final RequestPolicy policy;
    private final Journal journal;
    private final Extension extensions;
    private final Consumer<Event> events;
    private final Cancellation cancellation;
    private final ValidHistory validHistory = new ValidHistory();
    private Model model;
    /** The output limit that a server has shown to fit beside the prompt. */
    private int outputRoom = Integer.MAX_VALUE;

    /** Watches the attempts at one reply. */
    public interface Watcher extends Model.Listener {
        Watcher NONE = reason -> {};

        /** All that was reported of the last attempt is void. */
        void discard(String reason);
    }

    public Requester(
            RequestPolicy policy,
            Journal journal,
            Extension extensions,
            Consumer<Event> events,
            Cancellation cancellation) {
        this.policy = policy;
        this.journal = journal;
        this.extensions = extensions;
        this.events = events;
        this.cancellation = cancellation;
        this.model = policy.model();
    }

    /** Returns the model that the next request goes to. */
    public ModelInfo model() {
        return model.info();
    }

    public Model current() {
        return model;
    }

    public ModelOptions options() {
        ModelOptions options = policy.options();
        ModelOptions.TaskBudget task = options.taskBudget();
        return task == null
                ? options
                : journal.conversation()
                        .recall(TASK_BUDGET_LEFT)
                        .map(left ->
                                options.withTaskBudget(new ModelOptions.TaskBudget(task.total(), left.longValue())))
                        .orElse(options);
    }

    /** Returns the output limit of the next request, before the budget has had its say. */
    public int maxTokens() {
        return Math.min(policy.maxTokens(), model().maxOutput());
    }

    /** Asks for the conversation's next reply. The caller journals it, with its charges. */
    public Reply next(Watcher watcher) throws ModelException {
        Conversation conversation = journal.conversation();
        return send(conversation.messages(), conversation.tokensAtMost(), Integer.MAX_VALUE, watcher);
    }

    /** Asks for a reply to other messages under the same prefix, and journals only what it cost. */
    public Reply aside(String purpose, List<Message> messages, int maxTokens) throws ModelException {
        long estimate = prefix().tokens() + Tokens.of(messages);
        Reply reply = send(messages, Tokens.atMost(estimate), maxTokens, Watcher.NONE);
        bill(purpose, reply.charges());
        return reply;
    }

    private Reply send(List<Message> messages, long promptTokens, int limit, Watcher watcher) throws ModelException {
        List<Message> valid = validHistory.of(messages);
        for (int failures = 1; ; failures++) {
            try {
                Reply reply = attempt(valid, promptTokens, Math.min(Math.min(limit, outputRoom), maxTokens()), watcher);
                if (reply.stopReason() != StopReason.REFUSAL) {
                    return reply;
                }
                refused(reply, watcher);
                failures = 0;
            } catch (ModelException failure) {
                watcher.discard(String.valueOf(failure.getMessage()));
                bill("failed attempts", failure.charges());
                if (cancellation.isCancelled()) {
                    throw Halt.interrupted();
                } else if (lowerOutputLimit(failure.overflow())) {
                    failures = 0;
                } else if (needsFallback(failure, failures) && fallBack(String.valueOf(failure.getMessage()))) {
                    failures = 0;
                } else {
                    awaitRetry(failure, failures);
                }
            }
        }
    }

    private Reply attempt(List<Message> messages, long promptTokens, int maxTokens, Watcher watcher)
            throws ModelException {
        ModelOptions options = options();
        Budget.Reservation reservation = reserve(options, promptTokens, maxTokens);
        ModelRequest request =
                new ModelRequest(prefix().system(), prefix().tools(), messages, reservation.maxTokens(), options);
        List<Charge> charges = List.of();
        try {
            Reply reply = cancellation.interruptibly(
                    () -> extensions.aroundRequest(model(), request, () -> model.send(request, watcher)));
            charges = reply.charges();
            if (reply.stopReason() == StopReason.SCHEMA_ENFORCEMENT_FAILED) {
                throw new ModelException(ModelException.Kind.SERVER_ERROR, "The reply missed a strict schema.")
                        .withCharges(charges);
            }
            return reply;
        } catch (ModelException failure) {
            charges = failure.charges();
            throw failure;
        } finally {
            policy.budget().settle(reservation, charges);
        }
    }

    private Budget.Reservation reserve(ModelOptions options, long promptTokens, int maxTokens) {
        if (cancellation.isCancelled()) {
            throw Halt.interrupted();
        }
        try {
            return cancellation.interruptibly(() -> policy.budget().reserve(model, options, promptTokens, maxTokens));
        } catch (InterruptedException e) {
            throw Halt.interrupted();
        }
    }

    private void refused(Reply reply, Watcher watcher) {
        String reason = "The model refused to answer" + (reply.stopDetail() == null ? "." : ": " + reply.stopDetail());
        watcher.discard(reason);
        bill("failed attempts", reply.charges());
        if (!fallBack(reason)) {
            throw new Halt(Result.Reason.MODEL_ERROR, reason + " Rephrase the request, or use another model.");
        }
    }

    /**
     * Some servers count the output limit against the window. If the prompt alone would fit, asking for less output loses
     * nothing. The limit is at least halved, as the prompt's size may be only a lower bound.
     */
    private boolean lowerOutputLimit(ModelException.Overflow overflow) {
        long room = Math.min(overflow.window() - overflow.prompt(), Math.min(outputRoom, maxTokens()) / 2);
        if (overflow.prompt() == 0 || room < LEAST_LOWERED_OUTPUT) {
            return false;
        }
        outputRoom = (int) room;
        return true;
    }

    private boolean needsFallback(ModelException failure, int failures) {
        return failure.kind() == ModelException.Kind.MODEL_NOT_FOUND
                || (failure.retryable() && (failures >= FAILURES_BEFORE_FALLBACK || !mayRetry(failure, failures)));
    }

    private boolean fallBack(String reason) {
        Model fallback = policy.fallback();
        if (fallback == null || fallback.equals(model)) {
            return false;
        }
        events.accept(new Event.Warning(
                "model_fallback",
                "%s takes over from %s for this turn. %s"
                        .formatted(fallback.info().name(), model().name(), reason)));
        model = fallback;
        outputRoom = Integer.MAX_VALUE;
        return true;
    }

    private boolean mayRetry(ModelException failure, int retry) {
        return failure.retryable()
                && retry <= policy.maxRetries()
                && Backoff.before(retry, failure).compareTo(Backoff.LONGEST_WAIT) <= 0;
    }

    private void awaitRetry(ModelException failure, int retry) throws ModelException {
        if (!mayRetry(failure, retry)) {
            throw failure;
        }
        Duration delay = Backoff.before(retry, failure);
        events.accept(new Event.Retry(
                retry,
                policy.maxRetries(),
                delay,
                failure.kind(),
                failure.status(),
                String.valueOf(failure.getMessage())));
        cancellation.sleep(delay);
    }

    private void bill(String purpose, List<Charge> charges) {
        if (!charges.isEmpty()) {
            journal.append(new Entry.Billed(purpose, charges));
        }
    }

    private Entry.Prefix prefix() {
        return requireNonNull(journal.conversation().prefix(), "the prefix is stored before any request");
    }
}
