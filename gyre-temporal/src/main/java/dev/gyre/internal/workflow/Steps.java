package dev.gyre.internal.workflow;

import io.temporal.activity.ActivityInterface;
import org.jspecify.annotations.Nullable;

/** The activities. Each is safe to run any number of times, as it goes by the journal. */
@ActivityInterface(namePrefix = "Gyre")
public interface Steps {
    /** The type of the failure by which a worker that drains hands a step back. */
    String DRAINING = "Draining";

    /**
     * Where a conversation stands after a step.
     *
     * @param over whether the request has ended
     * @param position the length of the journal, by which a worker tells whether its open engine is current
     * @param volume names the conversation's files, if that is known
     * @param worker has the conversation open, if any does
     */
    record Progress(
            boolean over,
            long position,
            @Nullable String volume,
            @Nullable String worker) {
        public static final Progress NONE = new Progress(false, 0, null, null);

        public Progress withoutWorker() {
            return new Progress(over, position, volume, null);
        }
    }

    /** Why a request is ended from outside. */
    enum Cause {
        INTERRUPTED,
        NO_WORKSPACE,
        KEEPS_FAILING
    }

    /** Returns the queue of one worker, or of all that see one volume. */
    static String queueOf(String sharedQueue, String workerOrVolume) {
        return sharedQueue + "/" + workerOrVolume;
    }

    /** Runs one step of a request, or says where it must be run. */
    Progress step(String sessionId, String requestId, long position);

    /** Ends a request, if it has not ended. Any worker can, as it needs no files. */
    Progress end(String sessionId, String requestId, long position, Cause cause);
}
