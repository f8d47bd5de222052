package dev.gyre.temporal;

import dev.gyre.internal.cluster.Request;
import dev.gyre.internal.workflow.ConversationWorkflow;
import dev.gyre.session.SessionStore;
import io.temporal.client.BatchRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A client's connection to one conversation. Thread-safe. */
record ConversationClient(
        WorkflowClient temporal, SessionStore store, String queue, String sessionId, Duration patience) {
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(30);

    /** Once this returns, the request will be run, whatever becomes of this process. */
    void send(Request request) {
        request.post(store, sessionId);
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(ConversationWorkflow.id(sessionId))
                .setTaskQueue(queue)
                .build();
        ConversationWorkflow workflow = temporal.newWorkflowStub(ConversationWorkflow.class, options);
        ConversationWorkflow.Ticket ticket = new ConversationWorkflow.Ticket(request.id(), patience.toMillis(), false);
        call(() -> {
            BatchRequest start = temporal.newSignalWithStartRequest();
            start.add(workflow::run, ConversationWorkflow.State.of(sessionId));
            start.add(workflow::submit, ticket);
            temporal.signalWithStart(start);
        });
    }

    /** Interrupts a request, or the running one if the id is null. */
    void interrupt(@Nullable String requestId) {
        call(() -> {
            try {
                workflow().interrupt(requestId);
            } catch (WorkflowNotFoundException idle) {
                // Nothing runs, so there is nothing to interrupt.
            }
        });
    }

    /** Returns why a request will not finish, or nothing if it is still being worked on. Only a live worker can tell. */
    Optional<String> whyStalled(String requestId) throws InterruptedException {
        FutureTask<Boolean> pending = new FutureTask<>(() -> workflow().isPending(requestId));
        Thread.ofVirtual().start(pending);
        String dropped =
                "The cluster is not working on request " + requestId + ", and the store has no end of it. Check"
                        + " that the client and the workers use the same store, and see the workers' logs.";
        String silent = "No worker has answered on the task queue " + queue + ". Request " + requestId + " of session "
                + sessionId + " stays submitted, and will run when one does.";
        try {
            return pending.get(QUERY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    ? Optional.empty()
                    : Optional.of(dropped);
        } catch (ExecutionException e) {
            return Optional.of(e.getCause() instanceof WorkflowNotFoundException ? dropped : silent);
        } catch (TimeoutException e) {
            return Optional.of(silent);
        } finally {
            pending.cancel(true);
        }
    }

    private ConversationWorkflow workflow() {
        return temporal.newWorkflowStub(ConversationWorkflow.class, ConversationWorkflow.id(sessionId));
    }

    /** gRPC refuses a thread that has been interrupted, and that is just when an interrupt must be sent. */
    private static void call(Runnable call) {
        boolean interrupted = Thread.interrupted();
        try {
            call.run();
        } catch (RuntimeException failure) {
            throw TemporalErrors.explain(failure);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
