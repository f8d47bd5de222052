package dev.gyre.internal.journal;

import dev.gyre.error.GyreException;
import dev.gyre.event.Result;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.model.StopReason;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The stored form of entries, as {@code docs/sessions.md} describes it. Unknown fields are ignored. */
public final class EntryJson {
    /** Goes up when an older Gyre could no longer read a journal correctly. */
    public static final int VERSION = 1;

    private EntryJson() {}

    public static byte[] write(Entry entry) {
        return Json.bytes(
                switch (entry) {
                    case Entry.Started e ->
                        type("started")
                                .put("version", e.version())
                                .put("session_id", e.sessionId())
                                .put("folder", e.folder().toString())
                                .put("time", e.time().toEpochMilli());
                    case Entry.Prefix e ->
                        type("prefix")
                                .set("system", Json.strings(e.system()))
                                .set("tools", Json.array(e.tools(), ValueJson::write));
                    case Entry.TurnStarted e ->
                        type("turn_started")
                                .put("id", e.id())
                                .put("time", e.time().toEpochMilli())
                                .set("schema", e.schema());
                    case Entry.Appended e ->
                        type("message").put("cause", e.cause()).set("message", ValueJson.write(e.message()));
                    case Entry.Replied e ->
                        type("reply")
                                .put("reply_id", e.replyId())
                                .put("model", e.model())
                                .put("stop_reason", Names.of(e.stopReason()))
                                .put("duration_ms", e.duration().toMillis())
                                .set("broken_calls", Json.strings(e.brokenCalls()))
                                .set("usage", ValueJson.write(e.usage()))
                                .set("charges", Json.array(e.charges(), ValueJson::write))
                                .set("message", ValueJson.write(e.message()));
                    case Entry.Billed e ->
                        type("billed")
                                .put("purpose", e.purpose())
                                .set("charges", Json.array(e.charges(), ValueJson::write));
                    case Entry.ApprovalAsked e -> type("approval_asked").put("call_id", e.callId());
                    case Entry.CallStarted e -> type("call_started").put("call_id", e.callId());
                    case Entry.CallEnded e ->
                        type("call_ended")
                                .put("id", e.id())
                                .put("call_id", e.callId())
                                .set("denial", e.denial() == null ? null : ValueJson.write(e.denial()))
                                .set("output", ValueJson.write(e.output()));
                    case Entry.SubagentDenied e -> type("subagent_denied").set("denial", ValueJson.write(e.denial()));
                    case Entry.FilesKnown e ->
                        type("files_known").set("files", Json.array(e.files(), ValueJson::write));
                    case Entry.Rewritten e ->
                        type("rewritten")
                                .put("layer", e.layer())
                                .put("boundary", e.boundary())
                                .put("manual", e.manual())
                                .set("splices", Json.array(e.splices(), ValueJson::write));
                    case Entry.ReasoningDropped e -> type("reasoning_dropped").put("reason", e.reason());
                    case Entry.Rewound e -> type("rewound").put("position", e.position());
                    case Entry.Remembered e ->
                        type("remembered").put("key", e.key()).set("value", e.value());
                    case Entry.Fact e -> type("fact").put("kind", e.kind()).set("data", e.data());
                    case Entry.TurnEnded e ->
                        type("turn_ended")
                                .put("reason", Names.of(e.ending().reason()))
                                .put("error", e.ending().error())
                                .put("api_status", e.ending().apiStatus())
                                .put("time", e.time().toEpochMilli())
                                .set("diagnostics", Json.strings(e.diagnostics()));
                });
    }

    /** Returns the entry, or nothing if the record is torn or damaged. */
    public static Optional<Entry> read(byte[] record) {
        try {
            return Optional.of(read(Json.parse(record)));
        } catch (JacksonException | GyreException | IllegalArgumentException | ClassCastException damaged) {
            return Optional.empty();
        }
    }

    private static Entry read(JsonNode json) {
        return switch (text(json, "type")) {
            case "started" ->
                new Entry.Started(
                        json.required("version").intValue(),
                        text(json, "session_id"),
                        Path.of(text(json, "folder")),
                        time(json));
            case "prefix" ->
                new Entry.Prefix(
                        Json.list(json.required("system"), JsonNode::stringValue),
                        Json.list(json.required("tools"), ValueJson::toolSpec));
            case "turn_started" ->
                new Entry.TurnStarted(
                        text(json, "id"), time(json), json.get("schema") instanceof ObjectNode schema ? schema : null);
            case "message" -> new Entry.Appended(ValueJson.message(json.required("message")), Json.text(json, "cause"));
            case "reply" ->
                new Entry.Replied(
                        ValueJson.message(json.required("message")),
                        text(json, "reply_id"),
                        text(json, "model"),
                        Names.parse(StopReason.class, text(json, "stop_reason"), "stop reason"),
                        Set.copyOf(Json.list(json.path("broken_calls"), JsonNode::stringValue)),
                        ValueJson.usage(json.required("usage")),
                        Json.list(json.required("charges"), ValueJson::charge),
                        Duration.ofMillis(json.path("duration_ms").asLong(0)));
            case "billed" ->
                new Entry.Billed(text(json, "purpose"), Json.list(json.required("charges"), ValueJson::charge));
            case "approval_asked" -> new Entry.ApprovalAsked(text(json, "call_id"));
            case "call_started" -> new Entry.CallStarted(text(json, "call_id"));
            case "call_ended" ->
                new Entry.CallEnded(
                        text(json, "id"),
                        text(json, "call_id"),
                        ValueJson.toolOutput(json.required("output")),
                        json.hasNonNull("denial") ? ValueJson.denial(json.required("denial")) : null);
            case "subagent_denied" -> new Entry.SubagentDenied(ValueJson.denial(json.required("denial")));
            case "files_known" -> new Entry.FilesKnown(Json.list(json.required("files"), ValueJson::fileState));
            case "rewritten" ->
                new Entry.Rewritten(
                        text(json, "layer"),
                        json.required("boundary").booleanValue(),
                        json.required("manual").booleanValue(),
                        Json.list(json.required("splices"), ValueJson::splice));
            case "reasoning_dropped" -> new Entry.ReasoningDropped(text(json, "reason"));
            case "rewound" -> new Entry.Rewound(json.required("position").longValue());
            case "remembered" -> new Entry.Remembered(text(json, "key"), json.required("value"));
            case "fact" -> new Entry.Fact(text(json, "kind"), json.required("data"));
            case "turn_ended" ->
                new Entry.TurnEnded(
                        new Ending(
                                Names.parse(Result.Reason.class, text(json, "reason"), "reason"),
                                text(json, "error"),
                                json.hasNonNull("api_status")
                                        ? json.required("api_status").intValue()
                                        : null),
                        time(json),
                        Json.list(json.path("diagnostics"), JsonNode::stringValue));
            default -> throw new IllegalArgumentException("unknown entry type");
        };
    }

    private static ObjectNode type(String name) {
        return Json.object().put("type", name);
    }

    private static String text(JsonNode json, String field) {
        return ValueJson.text(json, field);
    }

    private static Instant time(JsonNode json) {
        return Instant.ofEpochMilli(json.required("time").longValue());
    }
}
