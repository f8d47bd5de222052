package dev.gyre.cli.acp;

import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The way to the editor for one session. Thread-safe.
 *
 * @param showsNotices whether the editor has a place for warnings beside the conversation
 */
record SessionLink(RpcPeer editor, String sessionId, boolean showsNotices) {
    static ObjectNode text(String text) {
        return Json.object().put("type", "text").put("text", text);
    }

    void update(String kind, ObjectNode update) {
        editor.tell("session/update", params().set("update", update.put("sessionUpdate", kind)));
    }

    /** Adds content to the message with this id. */
    void chunk(String kind, String messageId, ObjectNode content) {
        update(kind, Json.object().put("messageId", messageId).set("content", content));
    }

    void warn(String message) {
        if (showsNotices) {
            update("notice", Json.object().put("severity", "warning").put("title", message));
        } else {
            chunk("agent_message_chunk", Ids.next(), text("\n\nGyre: " + message + "\n\n"));
        }
    }

    /** Returns the id of the option that the user chose, or nothing if the turn was cancelled instead. */
    Optional<String> choose(ObjectNode toolCall, ArrayNode options) throws InterruptedException {
        JsonNode outcome = editor.ask(
                        "session/request_permission",
                        params().set("toolCall", toolCall).set("options", options))
                .path("outcome");
        return Optional.ofNullable(Json.text(outcome, "optionId"))
                .filter(id -> "selected".equals(Json.text(outcome, "outcome")));
    }

    private ObjectNode params() {
        return Json.object().put("sessionId", sessionId);
    }
}
