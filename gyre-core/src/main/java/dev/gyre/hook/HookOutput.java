package dev.gyre.hook;

import dev.gyre.internal.support.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a hook answers. The {@code with} methods return a copy.
 *
 * @param json what a command hook would print; not to be changed
 */
public record HookOutput(ObjectNode json) {
    /** Has no opinion. */
    public static HookOutput none() {
        return new HookOutput(Json.object());
    }

    /** Blocks what is about to happen, as each {@link HookEvent} describes, or refuses a permission. */
    public static HookOutput block(String reason) {
        return new HookOutput(Json.object().put("decision", "block").put("reason", reason));
    }

    /** Lets a call run with no question. Deny and ask rules still hold. */
    public static HookOutput allow() {
        return new HookOutput(Json.object().put("decision", "approve"));
    }

    /** Has the user asked about a call, even if a rule allows it. */
    public static HookOutput ask(String reason) {
        return none().with("permissionDecision", "ask").with("permissionDecisionReason", reason);
    }

    /** Ends the turn. */
    public static HookOutput stop(String reason) {
        return new HookOutput(Json.object().put("continue", false).put("stopReason", reason));
    }

    /** Gives the model more to read. */
    public HookOutput withContext(String text) {
        return with("additionalContext", text);
    }

    /** Replaces the whole input of a call that is about to run. */
    public HookOutput withInput(ObjectNode input) {
        return with("updatedInput", input.deepCopy());
    }

    /** Replaces what the model sees of a call's result. */
    public HookOutput withToolOutput(String text) {
        return with("updatedToolOutput", text);
    }

    private HookOutput with(String field, String text) {
        return with(field, json.stringNode(text));
    }

    private HookOutput with(String field, JsonNode value) {
        ObjectNode copy = json.deepCopy();
        copy.withObjectProperty("hookSpecificOutput").set(field, value);
        return new HookOutput(copy);
    }
}
