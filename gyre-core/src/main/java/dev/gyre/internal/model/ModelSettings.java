package dev.gyre.internal.model;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * What a user's settings say about models.
 *
 * @param models additions to the catalogue, or a missing node
 * @param apiKeyHelper gives a key for Anthropic's API; it is called at the first request, and again after a 401
 */
public record ModelSettings(JsonNode models, @Nullable Callable<String> apiKeyHelper) {
    public static final ModelSettings NONE = new ModelSettings(MissingNode.getInstance(), null);
}
