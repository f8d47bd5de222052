package dev.gyre.cli.host;

import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The payloads of replies to the host. */
final class HostReplies {
    private HostReplies() {}

    static ObjectNode capabilities(QueryEngine engine) {
        return Json.object()
                .put("output_style", "default")
                .put("hooks_applied", true)
                .put("mcp_servers_applied", true)
                .set("available_output_styles", Json.strings(List.of("default")))
                .set("account", Json.object())
                .set(
                        "commands",
                        Json.array(
                                engine.commands(),
                                command -> Json.object()
                                        .put("name", command.name())
                                        .put("description", command.description())
                                        .put("argumentHint", command.argumentHint())))
                .set(
                        "agents",
                        Json.array(
                                engine.agents(),
                                agent -> Json.object()
                                        .put("name", agent.name())
                                        .put("description", agent.description())))
                .set(
                        "models",
                        Json.array(
                                engine.models(),
                                model -> Json.object()
                                        .put("value", model.name())
                                        .put("displayName", model.name())
                                        .put("description", "A window of " + model.window() + " tokens")));
    }
}
