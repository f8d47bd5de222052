package dev.gyre.mcp;

import dev.gyre.internal.mcp.client.Snapshot;
import dev.gyre.internal.mcp.config.Definition;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The state of a server, and what it offers.
 *
 * @param error why it does not work, or empty text
 * @param scope where it was defined: {@code user}, {@code project}, {@code local}, {@code dynamic} or {@code managed}
 * @param config its entry, without {@code env} and {@code headers}, which hold secrets
 * @param serverInfo its name and version, once it has said them
 * @param tools as the server lists them
 */
public record McpStatus(
        String name,
        State state,
        String error,
        String scope,
        JsonNode config,
        JsonNode serverInfo,
        List<JsonNode> tools) {

    /** The states of a server. */
    public enum State {
        PENDING,
        CONNECTED,
        FAILED,
        NEEDS_AUTH,
        DISABLED;

        /** Returns the word of the host protocol. */
        public String word() {
            return Names.of(this).replace('_', '-');
        }
    }

    static McpStatus of(Definition definition, Snapshot snapshot) {
        JsonNode config = definition.written() instanceof ObjectNode entry
                ? entry.deepCopy().remove(List.of("env", "headers"))
                : Json.object();
        return new McpStatus(
                definition.name(),
                State.valueOf(snapshot.state().name()),
                snapshot.error(),
                Names.of(definition.scope()),
                config,
                snapshot.listing().info(),
                snapshot.listing().tools());
    }

    /** Returns it as an element of the host protocol's answer to {@code mcp_status}. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("name", name)
                .put("status", state.word())
                .put("scope", scope)
                .set("config", config);
        if (!error.isEmpty()) {
            json.put("error", error);
        }
        if (state == State.CONNECTED) {
            json.set("serverInfo", serverInfo.isObject() ? serverInfo : Json.object())
                    .set("tools", Json.array(tools, McpStatus::summary));
        }
        return json;
    }

    private static JsonNode summary(JsonNode tool) {
        ObjectNode json = Json.object()
                .put("name", tool.path("name").asString(""))
                .put("description", tool.path("description").asString(""));
        ObjectNode annotations = json.putObject("annotations");
        for (String hint : List.of("readOnly", "destructive", "openWorld")) {
            tool.path("annotations")
                    .path(hint + "Hint")
                    .booleanValueOpt()
                    .ifPresent(value -> annotations.put(hint, value));
        }
        return json;
    }
}
