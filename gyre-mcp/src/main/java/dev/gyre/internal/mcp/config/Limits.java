package dev.gyre.internal.mcp.config;

import dev.gyre.error.GyreException;
import dev.gyre.workspace.Workspace;
import java.time.Duration;

/**
 * How long servers may take, and how much they may say.
 *
 * @param start for the handshake and the first lists together
 * @param silence for a call that reports no progress
 * @param firstTurn how long the first turn waits for servers that are still starting
 */
public record Limits(Duration start, Duration silence, Duration firstTurn, int resultChars) {
    /** No request lasts longer, whatever progress it reports. */
    public static final Duration LONGEST_CALL = Duration.ofHours(24);

    private static final int CHARS_PER_TOKEN = 4;

    /** Takes the defaults, but for those that the environment sets. */
    public static Limits of(Workspace workspace) {
        return new Limits(
                Duration.ofMillis(number(workspace, "MCP_TIMEOUT", 30_000)),
                Duration.ofMillis(number(workspace, "MCP_TOOL_TIMEOUT", 600_000)),
                Duration.ofMillis(number(workspace, "GYRE_MCP_WAIT_MS", 10_000)),
                Math.clamp(number(workspace, "MAX_MCP_OUTPUT_TOKENS", 25_000) * CHARS_PER_TOKEN, 1, Integer.MAX_VALUE));
    }

    private static long number(Workspace workspace, String variable, long otherwise) {
        String value =
                workspace.variable(variable).orElse(String.valueOf(otherwise)).strip();
        if (!value.matches("\\d{1,12}")) {
            throw new GyreException(variable + " must be a whole number, not " + value + ".");
        }
        return Long.parseLong(value);
    }
}
