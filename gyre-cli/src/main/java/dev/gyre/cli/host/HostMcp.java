package dev.gyre.cli.host;

import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.mcp.Elicitation;
import dev.gyre.mcp.McpServer;
import dev.gyre.mcp.McpServers;
import dev.gyre.mcp.McpStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** MCP through the host: the servers that run inside it, and the questions that any server puts to its user. */
record HostMcp(HostLink link) {
    static McpServers serversOf(QueryEngine engine) {
        return engine.extension(McpServers.class).orElseThrow();
    }

    /** Adds the servers of an {@code initialize} request, and connects those that a flag has marked as the host's own. */
    void addServers(QueryEngine engine, JsonNode initialize) {
        McpServers servers = serversOf(engine);
        Map<String, McpServer> added = new LinkedHashMap<>();
        for (McpStatus known : servers.status()) {
            if (isHosted(known.config())) {
                added.put(known.name(), hosted(known.name()));
            }
        }
        initialize.path("sdkMcpServers").forEach(name -> added.put(name.asString(), hosted(name.asString())));
        added.putAll(read(initialize.path("mcpServers")));
        added.forEach(servers::add);
    }

    ObjectNode setServers(McpServers servers, JsonNode entries) {
        McpServers.Changes changes = servers.setServers(read(entries));
        ObjectNode reply = Json.object()
                .set("added", Json.strings(changes.added()))
                .set("removed", Json.strings(changes.removed()));
        ObjectNode errors = reply.putObject("errors");
        changes.errors().forEach(errors::put);
        return reply;
    }

    Elicitation.Answer elicit(Elicitation question) throws InterruptedException {
        ObjectNode request =
                Json.object().put("mcp_server_name", question.server()).put("message", question.message());
        if (question.url() != null) {
            request.put("mode", "url").put("url", question.url()).put("elicitation_id", question.id());
        } else {
            request.put("mode", "form").set("requested_schema", question.schema());
        }
        JsonNode answer = link.ask("elicitation", request);
        return new Elicitation.Answer(
                Names.parse(Elicitation.Action.class, answer.path("action").asString("decline"), "action"),
                answer.get("content") instanceof ObjectNode content ? content : null);
    }

    private Map<String, McpServer> read(JsonNode entries) {
        Map<String, McpServer> servers = new LinkedHashMap<>();
        entries.forEachEntry((name, entry) -> servers.put(name, isHosted(entry) ? hosted(name) : McpServer.of(entry)));
        return servers;
    }

    private static boolean isHosted(JsonNode entry) {
        return "sdk".equals(Json.text(entry, "type"));
    }

    private McpServer hosted(String name) {
        return McpServer.hosted(message -> link.ask(
                        "mcp_message", Json.object().put("server_name", name).set("message", message))
                .path("mcp_response"));
    }
}
