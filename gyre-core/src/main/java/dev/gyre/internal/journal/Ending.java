package dev.gyre.internal.journal;

import dev.gyre.event.Result;
import org.jspecify.annotations.Nullable;

/**
 * How a turn ends.
 *
 * @param error what went wrong, or empty
 * @param apiStatus the HTTP status of the request that failed
 */
public record Ending(
        Result.Reason reason, String error, @Nullable Integer apiStatus) {
    public static final Ending COMPLETED = new Ending(Result.Reason.COMPLETED, "");
    public static final Ending DEFERRED = new Ending(Result.Reason.TOOL_DEFERRED, "");

    public static final Ending PAUSED = new Ending(Result.Reason.PAUSED, "");

    public Ending(Result.Reason reason, String error) {
        this(reason, error, null);
    }
}
