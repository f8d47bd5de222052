package dev.gyre.event;

import dev.gyre.cost.Bill;
import dev.gyre.cost.Usage;
import dev.gyre.message.Block;
import dev.gyre.model.StopReason;
import dev.gyre.permission.Denial;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The last event of every turn.
 *
 * @param text the final answer; empty unless the turn succeeded
 * @param errors what went wrong; empty if the turn succeeded
 * @param apiStatus the HTTP status of the request that ended the turn, if one did
 * @param steps the model's replies in this turn
 * @param usage of this turn's own replies
 * @param bill of the whole conversation, with subagents, summaries and failed attempts
 * @param diagnostics the warnings and retries of this turn
 * @param deferredCall the call whose approval is still open
 */
public record Result(
        String sessionId,
        Reason reason,
        String text,
        @Nullable JsonNode structuredOutput,
        List<String> errors,
        @Nullable Integer apiStatus,
        @Nullable StopReason stopReason,
        int steps,
        Duration duration,
        Duration apiDuration,
        Usage usage,
        Bill bill,
        List<Denial> denials,
        List<String> diagnostics,
        Block.@Nullable ToolCall deferredCall)
        implements Event {

    /** How a turn ended, in brief. In lower case, the names are those of the host protocol. */
    public enum Subtype {
        SUCCESS,
        ERROR_MAX_TURNS,
        ERROR_MAX_BUDGET_USD,
        ERROR_MAX_STRUCTURED_OUTPUT_RETRIES,
        ERROR_DURING_EXECUTION
    }

    /** Why a turn ended. In lower case, the names are the host protocol's {@code terminal_reason}. */
    public enum Reason {
        COMPLETED(Subtype.SUCCESS),
        /** An approval is open. */
        TOOL_DEFERRED(Subtype.SUCCESS),
        /** The engine was told to pause after each step, and the turn can be resumed. */
        PAUSED(Subtype.SUCCESS),
        /** A hook or another extension ended the turn, or refused its prompt. */
        HOOK_STOPPED(Subtype.ERROR_DURING_EXECUTION),
        MAX_TURNS(Subtype.ERROR_MAX_TURNS),
        BUDGET_EXHAUSTED(Subtype.ERROR_MAX_BUDGET_USD),
        STRUCTURED_OUTPUT_RETRY_EXHAUSTED(Subtype.ERROR_MAX_STRUCTURED_OUTPUT_RETRIES),
        /** Interrupted while waiting for the model. */
        ABORTED_STREAMING(Subtype.ERROR_DURING_EXECUTION),
        /** Interrupted while running tools. */
        ABORTED_TOOLS(Subtype.ERROR_DURING_EXECUTION),
        API_ERROR(Subtype.ERROR_DURING_EXECUTION),
        /** The model refused, or was cut off again and again. */
        MODEL_ERROR(Subtype.ERROR_DURING_EXECUTION),
        PROMPT_TOO_LONG(Subtype.ERROR_DURING_EXECUTION),
        /** The turn could not start: a missing key, a bad prompt, a failed command. */
        TURN_SETUP_FAILED(Subtype.ERROR_DURING_EXECUTION),
        /** The engine could not go on, as when the journal cannot be written. */
        ENGINE_ERROR(Subtype.ERROR_DURING_EXECUTION);

        private final Subtype subtype;

        Reason(Subtype subtype) {
            this.subtype = subtype;
        }
    }

    /** Returns the kind of ending that the {@link #reason} belongs to. */
    public Subtype subtype() {
        return reason.subtype;
    }

    /** Returns whether the turn failed. One that is paused or waits for an approval has not. */
    public boolean isError() {
        return subtype() != Subtype.SUCCESS;
    }

    /**
     * Returns this result if the turn succeeded.
     *
     * @throws TurnFailedException if it did not
     */
    public Result orThrow() {
        if (isError()) {
            throw new TurnFailedException(this);
        }
        return this;
    }

    /** Returns whether the turn was interrupted, closed or cancelled. That counts as an error. */
    public boolean wasInterrupted() {
        return reason == Reason.ABORTED_STREAMING || reason == Reason.ABORTED_TOOLS;
    }
}
