package dev.gyre.cli.acp;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import tools.jackson.databind.JsonNode;

/** A failure that goes to the editor under a JSON-RPC error code. */
final class RpcException extends GyreException {
    static final int PARSE_ERROR = -32700;
    static final int INVALID_REQUEST = -32600;
    static final int METHOD_NOT_FOUND = -32601;
    static final int INVALID_PARAMS = -32602;
    static final int INTERNAL_ERROR = -32603;
    static final int NOT_FOUND = -32002;

    private final int code;

    RpcException(int code, String message) {
        super(message);
        this.code = code;
    }

    static RpcException invalid(String message) {
        return new RpcException(INVALID_PARAMS, message);
    }

    /** Returns a field that must hold text. */
    static String requireText(JsonNode object, String field) {
        String text = Json.text(object, field);
        if (text == null) {
            throw invalid("The field " + field + " must hold text.");
        }
        return text;
    }

    int code() {
        return code;
    }
}
