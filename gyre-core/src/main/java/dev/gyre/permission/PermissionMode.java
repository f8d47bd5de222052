package dev.gyre.permission;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import java.util.Arrays;

/** What happens to a call that no rule decides. Deny and ask rules hold in every mode. */
public enum PermissionMode {
    /** Reading inside the project is free; all else is asked about. */
    DEFAULT("default"),
    /** Edits inside the project are free too. */
    ACCEPT_EDITS("acceptEdits"),
    /** No change is approved by a rule until the plan is. */
    PLAN("plan"),
    /** What would be asked about is denied. */
    DONT_ASK("dontAsk"),
    /** What would be asked about is allowed. */
    BYPASS_PERMISSIONS("bypassPermissions");

    private final String id;

    PermissionMode(String id) {
        this.id = id;
    }

    /** Returns the name that flags and settings use. */
    public String id() {
        return id;
    }

    /** Finds a mode by its {@link #id}, in any letter case. */
    public static PermissionMode of(String id) {
        for (PermissionMode mode : values()) {
            if (mode.id.equalsIgnoreCase(id.strip())) {
                return mode;
            }
        }
        if (id.equalsIgnoreCase("manual")) {
            return DEFAULT;
        }
        String choices = Arrays.stream(values()).map(PermissionMode::id).collect(joining(", "));
        throw new GyreException("Unknown permission mode '" + id + "'. Use one of: " + choices + ".");
    }
}
