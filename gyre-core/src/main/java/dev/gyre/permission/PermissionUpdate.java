package dev.gyre.permission;

import java.nio.file.Path;
import java.util.List;

/** A change to the permissions. Rules are written as in settings: {@code Bash(mvn *)}. */
public sealed interface PermissionUpdate {
    Destination destination();

    /** Where a change is kept. Gyre writes only its own settings files, below {@code .gyre}. */
    enum Destination {
        SESSION,
        LOCAL_SETTINGS,
        PROJECT_SETTINGS,
        USER_SETTINGS
    }

    /** How a list changes. */
    enum Change {
        ADD,
        REMOVE,
        REPLACE
    }

    /** Allows a rule for the rest of this engine's life. */
    static PermissionUpdate allow(String rule) {
        return new Rules(Change.ADD, Behavior.ALLOW, List.of(rule), Destination.SESSION);
    }

    /** Changes a list of rules. */
    record Rules(Change change, Behavior behavior, List<String> rules, Destination destination)
            implements PermissionUpdate {}

    /** Changes the folders that count as the project. */
    record Directories(Change change, List<Path> directories, Destination destination) implements PermissionUpdate {}

    /** Sets the mode. */
    record Mode(PermissionMode mode, Destination destination) implements PermissionUpdate {}
}
