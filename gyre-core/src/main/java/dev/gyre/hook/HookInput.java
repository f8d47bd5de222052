package dev.gyre.hook;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a hook is told. A field that the event does not have reads as empty.
 *
 * @param json all fields, as a command hook gets them on its stdin; the hook's own copy
 */
public record HookInput(HookEvent event, ObjectNode json) {
    public String sessionId() {
        return text("session_id");
    }

    public String toolName() {
        return text("tool_name");
    }

    public String toolUseId() {
        return text("tool_use_id");
    }

    public JsonNode toolInput() {
        return json.path("tool_input");
    }

    public String prompt() {
        return text("prompt");
    }

    private String text(String field) {
        return json.path(field).asString("");
    }
}
