package dev.gyre.internal.mcp.client;

import dev.gyre.internal.support.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * What a server says of itself and offers, as it sent it.
 *
 * @param info its name and version
 * @param warnings about lists that could not be had
 */
public record Listing(
        JsonNode info,
        String instructions,
        boolean hasResources,
        List<JsonNode> tools,
        List<JsonNode> prompts,
        List<String> warnings) {
    static final Listing EMPTY = new Listing(Json.object(), "", false, List.of(), List.of(), List.of());
}
