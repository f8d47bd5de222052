package dev.gyre.internal.cluster;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.permission.PermissionMode;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a worker adds to a journal, as facts that the engine passes over. A request's part of the journal runs from its
 * {@link Taken} to the end of the turn, or to a {@link Closed} if no turn was stored.
 */
public sealed interface Mark {
    /** A worker starts on a request. */
    record Taken(String requestId, TurnOptions options) implements Mark {}

    /**
     * Where the conversation is from here on.
     *
     * @param volume names the files that the worker sees
     */
    record Placed(String volume, String worker, Path folder) implements Mark {}

    /** An event that a local engine would not store. */
    record Shown(Event event) implements Mark {}

    /** The request is over, and left no turn: it was a command, or was refused. */
    record Closed(Result.Reason reason, String error, String text) implements Mark {}

    /** Returns the mark that carries an event to the client, if it is of a kind that needs one. */
    static Optional<Mark> showing(Event event) {
        return event instanceof Event.Init || event instanceof Event.Warning || event instanceof Event.CommandOutput
                ? Optional.of(new Shown(event))
                : Optional.empty();
    }

    default Entry toEntry() {
        return switch (this) {
            case Taken taken ->
                fact(
                        "taken",
                        Json.object()
                                .put("request", taken.requestId())
                                .set("options", taken.options().toJson()));
            case Placed placed ->
                fact(
                        "placed",
                        Json.object()
                                .put("volume", placed.volume())
                                .put("worker", placed.worker())
                                .put("folder", placed.folder().toString()));
            case Closed closed ->
                fact(
                        "closed",
                        Json.object()
                                .put("reason", Names.of(closed.reason()))
                                .put("error", closed.error())
                                .put("text", closed.text()));
            case Shown(Event.Init init) ->
                fact(
                        "init",
                        Json.object()
                                .put("session", init.sessionId())
                                .put("folder", init.folder().toString())
                                .put("model", init.model())
                                .put("mode", init.permissionMode().id())
                                .set("tools", Json.strings(init.tools()))
                                .set("commands", Json.strings(init.commands()))
                                .set("details", init.details()));
            case Shown(Event.Warning(String topic, String message)) ->
                fact("warning", Json.object().put("topic", topic).put("message", message));
            case Shown(Event.CommandOutput(String text)) ->
                fact("output", Json.object().put("text", text));
            case Shown(Event other) -> throw new IllegalArgumentException("No mark shows " + other.getClass());
        };
    }

    static Optional<Mark> of(Entry entry) {
        if (!(entry instanceof Entry.Fact(String kind, JsonNode json))) {
            return Optional.empty();
        }
        UnaryOperator<String> text = field -> json.required(field).asString();
        return Optional.ofNullable(
                switch (kind) {
                    case "cluster_taken" -> new Taken(text.apply("request"), TurnOptions.of(json.required("options")));
                    case "cluster_placed" ->
                        new Placed(text.apply("volume"), text.apply("worker"), Path.of(text.apply("folder")));
                    case "cluster_closed" ->
                        new Closed(
                                Names.parse(Result.Reason.class, text.apply("reason"), "reason"),
                                text.apply("error"),
                                text.apply("text"));
                    case "cluster_init" ->
                        new Shown(new Event.Init(
                                text.apply("session"),
                                Path.of(text.apply("folder")),
                                text.apply("model"),
                                PermissionMode.of(text.apply("mode")),
                                Json.list(json.path("tools"), JsonNode::asString),
                                Json.list(json.path("commands"), JsonNode::asString),
                                (ObjectNode) json.required("details")));
                    case "cluster_warning" -> new Shown(new Event.Warning(text.apply("topic"), text.apply("message")));
                    case "cluster_output" -> new Shown(new Event.CommandOutput(text.apply("text")));
                    default -> null;
                });
    }

    private static Entry fact(String kind, JsonNode data) {
        return new Entry.Fact("cluster_" + kind, data);
    }
}
