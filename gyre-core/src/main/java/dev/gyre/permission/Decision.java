package dev.gyre.permission;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The answer to a {@link PermissionRequest}. */
public sealed interface Decision {
    /** Runs the call this once. {@link Allow#withUpdates} can spare the question in future. */
    static Allow allow() {
        return new Allow(null, List.of());
    }

    /** Refuses the call, and tells the model why. */
    static Deny deny(String message) {
        return new Deny(message, false);
    }

    /** Ends the turn with the question open. A later engine, in any process, can answer it. */
    static Defer defer() {
        return new Defer();
    }

    /**
     * Runs the call.
     *
     * @param input replaces the model's input, if given; deny rules are checked against it again
     */
    record Allow(@Nullable ObjectNode input, List<PermissionUpdate> updates) implements Decision {
        public Allow withInput(ObjectNode newInput) {
            return new Allow(newInput, updates);
        }

        public Allow withUpdates(List<PermissionUpdate> newUpdates) {
            return new Allow(input, List.copyOf(newUpdates));
        }
    }

    /**
     * Refuses the call.
     *
     * @param interrupt whether the turn ends too
     */
    record Deny(String message, boolean interrupt) implements Decision {}

    /** See {@link #defer}. */
    record Defer() implements Decision {}
}
