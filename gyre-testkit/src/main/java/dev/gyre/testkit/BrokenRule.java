package dev.gyre.testkit;

import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A request that the real API would refuse, with the error that it would give. */
final class BrokenRule extends RuntimeException {
    private final int status;
    private final String type;

    BrokenRule(String message) {
        this(400, "invalid_request_error", message);
    }

    BrokenRule(int status, String type, String message) {
        super(message, null, false, false);
        this.status = status;
        this.type = type;
    }

    static void require(boolean rule, String path, String message) {
        if (!rule) {
            throw new BrokenRule(path.isEmpty() ? message : path + ": " + message);
        }
    }

    /** Refuses any field of the object that is not among the known ones. */
    static void requireKnownFields(JsonNode object, String path, Set<String> known) {
        for (String field : object.propertyNames()) {
            if (!known.contains(field)) {
                throw new BrokenRule(
                        (path.isEmpty() ? field : path + "." + field) + ": Extra inputs are not permitted");
            }
        }
    }

    Answer answer() {
        return Answer.error(status, type, String.valueOf(getMessage()));
    }
}
