package dev.gyre.hook;

import java.util.Arrays;
import java.util.Optional;

/** The points at which hooks run. Each says what a hook's matcher is compared with, and what blocking does. */
public enum HookEvent {
    /** Before the first turn, and after a summary. Matched on the source, such as {@code startup}. */
    SESSION_START("SessionStart"),
    /** Before a prompt is stored. Blocking drops the prompt. */
    USER_PROMPT_SUBMIT("UserPromptSubmit"),
    /** Before the permission rules see a call. Matched on the tool. Blocking denies the call. */
    PRE_TOOL_USE("PreToolUse"),
    /** Before the host is asked for consent. Matched on the tool. */
    PERMISSION_REQUEST("PermissionRequest"),
    /** After a call that succeeded. Matched on the tool. The reason for blocking goes to the model. */
    POST_TOOL_USE("PostToolUse"),
    /** After a call that failed. Matched on the tool. The reason for blocking goes to the model. */
    POST_TOOL_USE_FAILURE("PostToolUseFailure"),
    /** When the model has finished. Blocking sends it back to work. */
    STOP("Stop"),
    /** When a subagent has finished. Matched on its type. Blocking sends it back to work. */
    SUBAGENT_STOP("SubagentStop"),
    /** Before a summary. Matched on {@code manual} or {@code auto}. Blocking prevents it. */
    PRE_COMPACT("PreCompact"),
    /** After a summary. Matched on {@code manual} or {@code auto}. */
    POST_COMPACT("PostCompact"),
    /** As the engine closes. Matched on the reason. */
    SESSION_END("SessionEnd");

    private final String id;

    HookEvent(String id) {
        this.id = id;
    }

    /** Returns the name that settings and the host protocol use. */
    public String id() {
        return id;
    }

    /** Finds an event by its {@link #id}, in any letter case. Claude Code has events that Gyre does not. */
    public static Optional<HookEvent> of(String id) {
        return Arrays.stream(values())
                .filter(event -> event.id.equalsIgnoreCase(id))
                .findFirst();
    }
}
