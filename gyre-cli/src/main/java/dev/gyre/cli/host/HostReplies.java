package dev.gyre.cli.host;

import dev.gyre.QueryEngine;
import dev.gyre.compaction.ContextUsage;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.undo.FileRewind;
import dev.gyre.undo.Omission;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The payloads of replies to the host. */
final class HostReplies {
    private HostReplies() {}

    static ObjectNode contextUsage(ContextUsage usage, String model) {
        ObjectNode json = Json.object()
                .put("model", model)
                .put("totalTokens", usage.tokens())
                .put("maxTokens", usage.window())
                .put("rawMaxTokens", usage.window())
                .put("percentage", Math.round(usage.percentage()))
                .put("isAutoCompactEnabled", usage.summarises())
                .put("autoCompactThreshold", usage.threshold())
                .putNull("apiUsage")
                .set(
                        "categories",
                        Json.array(
                                usage.categories(),
                                category -> Json.object()
                                        .put("name", category.name())
                                        .put("tokens", category.tokens())
                                        .put("color", "")
                                        .put("kind", Names.of(category.kind()))));
        List.of("gridRows", "memoryFiles", "mcpTools", "agents").forEach(json::putArray);
        return json;
    }

    /** A file that was kept as a conflict is named in {@code error}, the one field that every host shows. */
    static ObjectNode rewind(FileRewind rewind) {
        ObjectNode json = Json.object()
                .put("canRewind", rewind.missing().isEmpty())
                .put("insertions", rewind.insertions())
                .put("deletions", rewind.deletions())
                .set(
                        "filesChanged",
                        Json.strings(rewind.filesChanged().stream()
                                .map(Path::toString)
                                .toList()));
        List<String> kept = Stream.concat(rewind.conflicts().stream().map(Omission::path), rewind.missing().stream())
                .map(Path::toString)
                .toList();
        return kept.isEmpty() ? json : json.put("error", "Not restored: " + String.join(", ", kept));
    }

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
