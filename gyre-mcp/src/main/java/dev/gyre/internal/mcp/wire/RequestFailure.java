package dev.gyre.internal.mcp.wire;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import tools.jackson.databind.JsonNode;

/** A request that got no result. */
public final class RequestFailure extends GyreException {
    /** Why there is no result. */
    public enum Kind {
        /** The server answered with an error. */
        REFUSED,
        UNAUTHORIZED,
        TIMED_OUT,
        /** The server no longer knows the session, and turned the request away without acting on it. */
        SESSION_EXPIRED,
        /** The transport failed, or the server has gone. */
        BROKEN
    }

    private final Kind kind;
    private final transient JsonNode error;

    public RequestFailure(Kind kind, String message) {
        this(kind, message, Json.object());
    }

    RequestFailure(Kind kind, String message, JsonNode error) {
        super(Texts.wellFormed(message));
        this.kind = kind;
        this.error = error;
    }

    public Kind kind() {
        return kind;
    }

    /** Returns the {@code code} and {@code data} of a refusal. */
    public JsonNode error() {
        return error;
    }
}
