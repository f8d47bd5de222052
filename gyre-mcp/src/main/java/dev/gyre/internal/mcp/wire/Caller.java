package dev.gyre.internal.mcp.wire;

import dev.gyre.internal.support.Json;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * Who waits for a request.
 *
 * @param progress runs on the waiting thread
 * @param elicitor takes the parameters of a server's question, and returns its result. It stands for one conversation.
 */
public record Caller(Consumer<String> progress, UnaryOperator<JsonNode> elicitor) {
    public static final UnaryOperator<JsonNode> DECLINE =
            question -> Json.object().put("action", "decline");

    /** For the requests that Gyre makes by itself. */
    public static final Caller NOBODY = new Caller(message -> {}, DECLINE);
}
