package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Messages API on a cloud that takes the model from the path and the version from the body. */
abstract class CloudDialect implements Dialect {
    final MessagesDialect messages = new MessagesDialect();

    private final Pattern path;
    private final String ownVersion;

    /** The path's first group is the model. */
    CloudDialect(String path, String ownVersion) {
        this.path = Pattern.compile(path);
        this.ownVersion = ownVersion;
    }

    /** Checks what only this cloud asks for, and moves what it takes elsewhere to its usual place. */
    abstract void adapt(Incoming request, ObjectNode body, Map<String, String> headers);

    @Override
    public boolean serves(String requested) {
        return path.matcher(requested).matches();
    }

    @Override
    public Exchange read(Incoming request) {
        if (!request.headers().containsKey("authorization")) {
            throw new BrokenRule(401, "authentication_error", "The request has no credentials.");
        }
        require(request.body().isObject() && !request.body().has("model"), "model", "Extra inputs are not permitted");
        ObjectNode body = (ObjectNode) request.body().deepCopy();
        String version = Wire.text(body, "anthropic_version");
        body.put("model", path.matcher(request.path()).replaceFirst("$1")).remove("anthropic_version");
        Map<String, String> headers = new HashMap<>(request.headers());
        headers.put("anthropic-version", version.equals(ownVersion) ? "2023-06-01" : version);
        adapt(request, body, headers);
        return messages.read(new Incoming("/v1/messages", headers, body, request.time()));
    }

    @Override
    public JsonNode errorBody(Answer.Failure failure) {
        return messages.errorBody(failure);
    }

    @Override
    public Answer overflow(int tokens, int window) {
        return messages.overflow(tokens, window);
    }

    @Override
    public Frame.Event overload() {
        return messages.overload();
    }
}
