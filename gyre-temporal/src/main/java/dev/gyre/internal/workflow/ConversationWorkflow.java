package dev.gyre.internal.workflow;

import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the requests of one conversation, one after another. Signals are durable even while no worker is up. */
@WorkflowInterface
public interface ConversationWorkflow {
    /**
     * A request, whose content is in the store.
     *
     * @param patienceMillis how long a step waits for a worker that has the conversation's files
     */
    record Ticket(String requestId, long patienceMillis, boolean interrupted) {}

    /** All that one run of the workflow hands to the next. */
    record State(String sessionId, List<Ticket> tickets, Steps.Progress progress) {
        public static State of(String sessionId) {
            return new State(sessionId, List.of(), Steps.Progress.NONE);
        }
    }

    static String id(String sessionId) {
        return "gyre/" + sessionId;
    }

    @WorkflowMethod(name = "GyreConversation")
    void run(State state);

    /** Adds a prompt or an approval. A repeat does nothing. */
    @SignalMethod
    void submit(Ticket ticket);

    /** Interrupts a request, or the one that is running if the id is null. */
    @SignalMethod
    void interrupt(@Nullable String requestId);

    @QueryMethod
    boolean isPending(String requestId);
}
