package dev.gyre.internal.worker;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.Gyre;
import dev.gyre.event.Result;
import dev.gyre.internal.journal.Ending;
import dev.gyre.internal.workflow.Steps;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCanceledException;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.ActivityCompletionFailureException;
import io.temporal.failure.ApplicationFailure;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Runs each activity on a thread of its own, while the activity's thread sends heartbeats and passes on their answers. */
public final class StepRunner implements Steps, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(StepRunner.class.getName());
    private static final long HEARTBEAT_MILLIS = 250;

    private final OpenConversations conversations;

    public StepRunner(WorkerSetup setup, Gyre.Builder gyre) {
        this.conversations = new OpenConversations(setup, gyre);
    }

    @Override
    public Progress step(String sessionId, String requestId, long position) {
        return run(sessionId, position, conversation -> conversation.step(requestId));
    }

    @Override
    public Progress end(String sessionId, String requestId, long position, Cause cause) {
        Ending ending = switch (cause) {
            case INTERRUPTED -> new Ending(Result.Reason.ABORTED_STREAMING, "The turn was interrupted.");
            case NO_WORKSPACE ->
                new Ending(
                        Result.Reason.ENGINE_ERROR,
                        "No worker that sees this conversation's workspace took up the turn in time. Start one on the same"
                                + " volume, at the same path, and submit again.");
            case KEEPS_FAILING ->
                new Ending(
                        Result.Reason.ENGINE_ERROR,
                        "A step of this turn failed again and again. The workers' logs say why.");
        };
        return run(sessionId, position, conversation -> conversation.end(requestId, ending));
    }

    public void drain(Duration limit) throws InterruptedException {
        conversations.drain(limit);
    }

    @Override
    public void close() {
        conversations.close();
    }

    private Progress run(String sessionId, long position, Function<OpenConversation, Progress> work) {
        Optional<OpenConversation> claimed = conversations.claim(sessionId, position);
        OpenConversation conversation =
                claimed.orElseThrow(() -> ApplicationFailure.newFailure("The worker is draining.", DRAINING));
        try {
            Progress progress = withHeartbeats(conversation, work);
            if (progress.worker() != null && !conversations.isDraining()) {
                conversations.keep(sessionId, progress.position());
                return progress;
            }
            conversations.drop(sessionId);
            return progress.withoutWorker();
        } catch (ExecutionException e) {
            conversation.abandon();
            conversations.drop(sessionId);
            Throwable failure = requireNonNullElse(e.getCause(), e);
            LOG.log(Level.WARNING, "A step of session " + sessionId + " failed, and will be tried again", failure);
            // The message could quote the conversation, so it stays out of Temporal's history.
            throw ApplicationFailure.newFailure(
                    "See the worker's log.", failure.getClass().getName());
        }
    }

    private static Progress withHeartbeats(OpenConversation conversation, Function<OpenConversation, Progress> work)
            throws ExecutionException {
        ActivityExecutionContext activity = Activity.getExecutionContext();
        FutureTask<Progress> task = new FutureTask<>(() -> work.apply(conversation));
        Thread.ofVirtual().name("gyre-step").start(task);
        while (true) {
            try {
                return task.get(HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                beat(activity, conversation);
            } catch (InterruptedException shutDown) {
                conversation.abandon();
            }
        }
    }

    private static void beat(ActivityExecutionContext activity, OpenConversation conversation) {
        try {
            activity.heartbeat(null);
        } catch (ActivityCanceledException interrupted) {
            conversation.interrupt();
        } catch (ActivityCompletionFailureException unreachable) {
            LOG.log(Level.DEBUG, "A heartbeat did not arrive", unreachable);
        } catch (ActivityCompletionException givenToAnother) {
            conversation.abandon();
        }
        if (conversation.hold().isLost()) {
            conversation.interrupt();
        }
    }
}
