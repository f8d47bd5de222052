package dev.gyre.internal.mcp.wire;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.support.Binding;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import io.modelcontextprotocol.client.transport.McpHttpClientTransportAuthorizationException;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.client.transport.McpHttpStatusException;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import java.net.ConnectException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Turns the SDK's messages and errors into trees and back. Binding them by reflection would slow a cold start. */
final class Messages {
    static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(Binding.MAPPER);
    static final int MAX_BYTES = 64 * 1024 * 1024;
    static final String CANCELLED = "notifications/cancelled";

    private static final String VERSION = "2.0";
    private static final int MAX_ERROR_CHARS = 4_000;

    private Messages() {}

    /** Returns the message that a tree holds, if it is one. */
    static Optional<JSONRPCMessage> read(JsonNode json) {
        Object id = json.path("id").isIntegralNumber()
                ? Long.valueOf(json.path("id").asLong(0))
                : Json.text(json, "id");
        String method = requireNonNullElse(Json.text(json, "method"), "");
        JsonNode params = json.path("params").isObject() ? json.path("params") : Json.object();
        if (!method.isBlank()) {
            return Optional.of(
                    id == null ? new JSONRPCNotification(method, params) : new JSONRPCRequest(method, id, params));
        } else if (id != null && json.hasNonNull("error")) {
            JsonNode error = json.path("error");
            String message = error.path("message").asString("");
            return Optional.of(JSONRPCResponse.error(
                    id,
                    new JSONRPCResponse.JSONRPCError(
                            error.path("code").asInt(0),
                            message.isBlank() ? error.toString() : message,
                            error.get("data"))));
        }
        return id != null && json.has("result")
                ? Optional.of(JSONRPCResponse.result(id, json.path("result")))
                : Optional.empty();
    }

    static ObjectNode write(JSONRPCMessage message) {
        ObjectNode json = Json.object().put("jsonrpc", VERSION);
        if (message instanceof JSONRPCRequest request) {
            json.set("id", tree(request.id())).put("method", request.method()).set("params", tree(request.params()));
        } else if (message instanceof JSONRPCNotification notification) {
            json.put("method", notification.method()).set("params", tree(notification.params()));
        } else if (message instanceof JSONRPCResponse response) {
            json.set("id", tree(response.id()));
            json.set(
                    response.error() == null ? "result" : "error",
                    tree(response.error() == null ? response.result() : response.error()));
        }
        return json;
    }

    static JsonNode tree(@Nullable Object value) {
        if (value instanceof JsonNode tree) {
            return tree;
        } else if (value instanceof String text) {
            return JsonNodeFactory.instance.stringNode(text);
        }
        return value == null ? Json.object() : Binding.MAPPER.valueToTree(value);
    }

    /** Returns a copy without lone surrogates, which JSON can spell but no model API takes. */
    static JsonNode wellFormed(JsonNode json) {
        if (json.isObject()) {
            ObjectNode copy = Json.object();
            json.forEachEntry((name, value) -> copy.set(Texts.wellFormed(name), wellFormed(value)));
            return copy;
        } else if (json.isArray()) {
            return Json.array(json, Messages::wellFormed);
        }
        return json.isString() ? tree(Texts.wellFormed(json.stringValue())) : json;
    }

    static RequestFailure failure(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof RequestFailure known) {
                return known;
            } else if (cause instanceof McpError refusal) {
                JSONRPCResponse.JSONRPCError error = refusal.getJsonRpcError();
                return new RequestFailure(
                        RequestFailure.Kind.REFUSED,
                        "It answered with error " + error.code() + ": " + Texts.head(error.message(), MAX_ERROR_CHARS),
                        wellFormed(Json.object().put("code", error.code()).set("data", tree(error.data()))));
            } else if (cause instanceof McpHttpClientTransportAuthorizationException
                    || (cause instanceof McpHttpStatusException http
                            && (http.statusCode() == 401 || http.statusCode() == 403))) {
                return new RequestFailure(
                        RequestFailure.Kind.UNAUTHORIZED,
                        "It needs authorization. Give it a valid token in \"headers\".");
            } else if (cause instanceof McpTransportSessionNotFoundException) {
                return new RequestFailure(RequestFailure.Kind.SESSION_EXPIRED, "It no longer knows the session.");
            } else if (cause instanceof ConnectException) {
                return new RequestFailure(RequestFailure.Kind.BROKEN, "Its address cannot be reached.");
            }
        }
        return new RequestFailure(RequestFailure.Kind.BROKEN, Texts.brief(Texts.describe(thrown), MAX_ERROR_CHARS));
    }
}
