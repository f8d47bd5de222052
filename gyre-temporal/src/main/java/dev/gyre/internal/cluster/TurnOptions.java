package dev.gyre.internal.cluster;

import dev.gyre.internal.support.Json;
import dev.gyre.permission.PermissionMode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a client asks of a turn. The worker applies it on top of its operator's options, and none of it can allow a call.
 *
 * @param folder the project, relative to the worker's root; if null, the conversation's own, or the root for a new one
 */
public record TurnOptions(
        @Nullable String folder,
        @Nullable String model,
        int maxTurns,
        @Nullable PermissionMode mode,
        List<String> deny,
        List<String> ask,
        @Nullable ObjectNode schema) {
    public static final TurnOptions NONE =
            new TurnOptions(null, null, Integer.MAX_VALUE, null, List.of(), List.of(), null);

    public TurnOptions withSchema(ObjectNode newSchema) {
        return new TurnOptions(folder, model, maxTurns, mode, deny, ask, newSchema);
    }

    /** Returns the options for the rest of a turn, so that whoever answers an approval lifts none of its restrictions. */
    public TurnOptions continuedWith(TurnOptions later) {
        return new TurnOptions(
                later.folder,
                model == null ? later.model : model,
                Math.min(maxTurns, later.maxTurns),
                mode == null || (later.mode != null && narrows(later.mode, mode)) ? later.mode : mode,
                Stream.concat(deny.stream(), later.deny.stream()).distinct().toList(),
                Stream.concat(ask.stream(), later.ask.stream()).distinct().toList(),
                schema == null ? later.schema : schema);
    }

    /** Returns whether one mode allows nothing that another does not. */
    public static boolean narrows(PermissionMode asked, PermissionMode given) {
        return asked == given || breadth(asked) < breadth(given);
    }

    /** Neither of the two narrowest is within the other: one follows allow rules, and the other asks questions. */
    private static int breadth(PermissionMode mode) {
        return switch (mode) {
            case PLAN, DONT_ASK -> 0;
            case DEFAULT -> 1;
            case ACCEPT_EDITS -> 2;
            case BYPASS_PERMISSIONS -> 3;
        };
    }

    ObjectNode toJson() {
        return Json.object()
                .put("folder", folder)
                .put("model", model)
                .put("max_turns", maxTurns)
                .put("mode", mode == null ? null : mode.id())
                .set("deny", Json.strings(deny))
                .set("ask", Json.strings(ask))
                .set("schema", schema);
    }

    static TurnOptions of(JsonNode json) {
        String mode = Json.text(json, "mode");
        return new TurnOptions(
                Json.text(json, "folder"),
                Json.text(json, "model"),
                json.required("max_turns").asInt(),
                mode == null ? null : PermissionMode.of(mode),
                Json.list(json.path("deny"), JsonNode::asString),
                Json.list(json.path("ask"), JsonNode::asString),
                json.path("schema") instanceof ObjectNode schema ? schema : null);
    }
}
