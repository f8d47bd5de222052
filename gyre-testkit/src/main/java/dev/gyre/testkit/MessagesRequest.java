package dev.gyre.testkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A request to the Anthropic Messages API, with its messages taken apart. */
record MessagesRequest(Dialect.Incoming incoming, ClaudeModel model, Set<String> betas, List<Entry> messages) {
    /** One message. Its path is how the API's errors name it. */
    record Entry(String path, String role, List<JsonNode> blocks, JsonNode json) {
        String pathOf(int block) {
            return path + ".content." + block;
        }
    }

    static MessagesRequest of(Dialect.Incoming incoming) {
        List<Entry> messages = new ArrayList<>();
        for (JsonNode message : incoming.body().path("messages")) {
            messages.add(new Entry(
                    "messages." + messages.size(),
                    Wire.text(message, "role"),
                    Wire.blocks(message.path("content")),
                    message));
        }
        Set<String> betas = Arrays.stream(
                        incoming.headers().getOrDefault("anthropic-beta", "").split(","))
                .map(String::strip)
                .filter(beta -> !beta.isEmpty())
                .collect(Collectors.toSet());
        return new MessagesRequest(incoming, ClaudeModel.named(Wire.text(incoming.body(), "model")), betas, messages);
    }

    JsonNode body() {
        return incoming.body();
    }

    boolean countsTokens() {
        return incoming.path().endsWith("/count_tokens");
    }

    boolean usesCurrentVersion() {
        return "2026-10-21".equals(incoming.headers().get("anthropic-version"));
    }

    List<JsonNode> system() {
        return Wire.blocks(body().path("system"));
    }

    List<JsonNode> tools() {
        return List.copyOf(body().path("tools").values());
    }

    /** Returns the tools that are part of the prompt, which deferred ones are not. */
    List<JsonNode> loadedTools() {
        return tools().stream().filter(tool -> !isDeferred(tool)).toList();
    }

    List<String> toolNames() {
        return tools().stream().map(tool -> Wire.text(tool, "name")).toList();
    }

    /** Refuses a field that needs a beta, unless the request names one of those given. */
    void requireBeta(boolean used, String path, String... names) {
        BrokenRule.require(
                !used || Arrays.stream(names).anyMatch(betas::contains), path, "Extra inputs are not permitted");
    }

    static boolean isDeferred(JsonNode tool) {
        return tool.path("defer_loading").asBoolean(false);
    }

    static boolean isThinking(JsonNode block) {
        return Wire.type(block).equals("thinking") || Wire.type(block).equals("redacted_thinking");
    }

    /** Returns a tool or block without its cache markers, which are no part of the prompt. */
    static JsonNode unmarked(JsonNode block) {
        if (!(block instanceof ObjectNode object)
                || !(block.has("cache_control") || block.path("content").isArray())) {
            return block;
        }
        ObjectNode copy = Wire.object().setAll(object);
        copy.remove("cache_control");
        if (block.path("content").isArray()) {
            ArrayNode content = copy.putArray("content");
            block.path("content").forEach(inner -> content.add(unmarked(inner)));
        }
        return copy;
    }
}
