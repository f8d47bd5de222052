package dev.gyre.internal.workflow;

import static java.util.Objects.requireNonNullElse;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.api.enums.v1.TimeoutType;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides where each step runs, and nothing of what it does. A step goes to the worker that ran the last one; failing
 * that, to any that sees the same files; and if there is none, the request ends with an error. With nothing to do, as
 * while an approval is open, the workflow ends, and the next request starts it again.
 *
 * <p>Temporal replays this code, so a change to the order of its commands needs {@code Workflow.getVersion}.
 */
public final class Dispatcher implements ConversationWorkflow {
    private static final Duration IDLE = Duration.ofMinutes(10);
    private static final Duration WAIT_FOR_LAST_WORKER = Duration.ofSeconds(5);
    private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration LONGEST_STEP = Duration.ofHours(24);
    private static final int MAX_FAILURES_IN_A_ROW = 10;
    private static final int MAX_TICKETS = 1000;
    /** About a hundred steps, which a worker that takes over replays in a moment. */
    private static final int MAX_HISTORY_EVENTS = 600;

    private final String sessionId;
    private final List<Ticket> tickets;
    private Steps.Progress progress;
    private @Nullable CancellationScope running;
    private int failures;

    @WorkflowInit
    public Dispatcher(State state) {
        this.sessionId = state.sessionId();
        this.tickets = new ArrayList<>(state.tickets());
        this.progress = state.progress();
    }

    @Override
    public void run(State state) {
        while (Workflow.await(IDLE, () -> !tickets.isEmpty()) || !tickets.isEmpty()) {
            if (Workflow.getInfo().getHistoryLength() > MAX_HISTORY_EVENTS) {
                Workflow.continueAsNew(new State(sessionId, List.copyOf(tickets), progress));
            }
            Ticket ticket = tickets.getFirst();
            if (ticket.interrupted()) {
                end(ticket, Steps.Cause.INTERRUPTED);
            } else if (failures >= MAX_FAILURES_IN_A_ROW) {
                end(ticket, Steps.Cause.KEEPS_FAILING);
            } else {
                step(ticket);
            }
        }
    }

    @Override
    public void submit(Ticket ticket) {
        if (!isPending(ticket.requestId()) && tickets.size() < MAX_TICKETS) {
            tickets.add(ticket);
        }
    }

    @Override
    public void interrupt(@Nullable String requestId) {
        if (tickets.isEmpty()) {
            return;
        }
        String target = requireNonNullElse(requestId, tickets.getFirst().requestId());
        tickets.replaceAll(ticket ->
                ticket.requestId().equals(target) ? new Ticket(target, ticket.patienceMillis(), true) : ticket);
        if (running != null && tickets.getFirst().interrupted()) {
            running.cancel();
        }
    }

    @Override
    public boolean isPending(String requestId) {
        return tickets.stream().anyMatch(ticket -> ticket.requestId().equals(requestId));
    }

    private void step(Ticket ticket) {
        try {
            Steps steps = nearest(ticket);
            running = Workflow.newCancellationScope(
                    () -> progress = steps.step(sessionId, ticket.requestId(), progress.position()));
            running.run();
            failures = 0;
            if (progress.over()) {
                tickets.removeFirst();
            }
        } catch (ActivityFailure failure) {
            if (!tickets.getFirst().interrupted()) {
                recover(ticket, failure);
            }
        } finally {
            running = null;
        }
    }

    private void recover(Ticket ticket, ActivityFailure failure) {
        boolean unclaimed = failure.getCause() instanceof TimeoutFailure timeout
                && timeout.getTimeoutType() == TimeoutType.TIMEOUT_TYPE_SCHEDULE_TO_START;
        boolean handedBack =
                failure.getCause() instanceof ApplicationFailure refusal && Steps.DRAINING.equals(refusal.getType());
        if (!unclaimed && !handedBack) {
            Workflow.sleep(Duration.ofMillis(100L << failures++));
        } else if (unclaimed && progress.worker() == null && progress.volume() != null) {
            end(ticket, Steps.Cause.NO_WORKSPACE);
        }
        progress = progress.withoutWorker();
    }

    /** An interrupt is first offered to the last worker, which can then keep its engine and its background jobs. */
    private void end(Ticket ticket, Steps.Cause cause) {
        boolean ended =
                cause == Steps.Cause.INTERRUPTED && progress.worker() != null && end(nearest(ticket), ticket, cause);
        if (!ended) {
            progress = progress.withoutWorker();
            end(on(null, LONGEST_STEP, MAX_FAILURES_IN_A_ROW), ticket, cause);
        }
        failures = 0;
        tickets.removeFirst();
    }

    private boolean end(Steps steps, Ticket ticket, Steps.Cause cause) {
        try {
            progress = steps.end(sessionId, ticket.requestId(), progress.position(), cause);
            return progress.over();
        } catch (ActivityFailure failure) {
            return false; // it is in the history, and the client finds that its request is no longer pending
        }
    }

    private Steps nearest(Ticket ticket) {
        if (progress.worker() != null) {
            return on(progress.worker(), WAIT_FOR_LAST_WORKER, 1);
        }
        return on(
                progress.volume(),
                progress.volume() == null ? LONGEST_STEP : Duration.ofMillis(ticket.patienceMillis()),
                1);
    }

    private static Steps on(@Nullable String workerOrVolume, Duration wait, int attempts) {
        String shared = Workflow.getInfo().getTaskQueue();
        return Workflow.newActivityStub(
                Steps.class,
                ActivityOptions.newBuilder()
                        .setTaskQueue(workerOrVolume == null ? shared : Steps.queueOf(shared, workerOrVolume))
                        .setScheduleToStartTimeout(wait)
                        .setStartToCloseTimeout(LONGEST_STEP)
                        .setHeartbeatTimeout(HEARTBEAT_TIMEOUT)
                        .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setMaximumAttempts(attempts)
                                .build())
                        .build());
    }
}
