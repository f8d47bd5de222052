package dev.gyre.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import dev.gyre.internal.journal.ValueJson;
import dev.gyre.internal.store.StoreRules;
import dev.gyre.internal.support.Binding;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import dev.gyre.message.Role;
import dev.gyre.permission.Decision;
import dev.gyre.session.Blobs;
import dev.gyre.session.SessionStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The content of a request. It waits in the store, among the session's blobs, so that Temporal sees only its id. */
public sealed interface Request {
    String id();

    TurnOptions options();

    /** Starts a turn. */
    record Submit(Prompt prompt, TurnOptions options) implements Request {
        @Override
        public String id() {
            return prompt.id();
        }
    }

    /** Answers the approval that is open for a call, and goes on with its turn. */
    record Decide(String id, String callId, Decision decision, TurnOptions options) implements Request {}

    /** Stores this request, unless one of its id is there: of repeated requests the first counts. */
    default void post(SessionStore store, String sessionId) {
        Blobs blobs = store.outputs(sessionId);
        if (!blobs.touch(blobName(id()))) {
            blobs.put(
                    blobName(id()),
                    new ByteArrayInputStream(
                            Json.bytes(toJson().set("options", options().toJson()))));
        }
    }

    static Optional<Request> fetch(SessionStore store, String sessionId, String id) {
        return store.outputs(sessionId).open(blobName(id)).map(content -> {
            try (content) {
                return of(id, Binding.MAPPER.readTree(content));
            } catch (IOException e) {
                throw StoreRules.failed("read request " + id, e);
            }
        });
    }

    private static String blobName(String id) {
        return "request-" + UUID.nameUUIDFromBytes(id.getBytes(UTF_8));
    }

    private ObjectNode toJson() {
        return switch (this) {
            case Submit(Prompt prompt, TurnOptions options) ->
                Json.object()
                        .put("literal", prompt.origin() == Prompt.Origin.LITERAL)
                        .put("query", prompt.query())
                        .set(
                                "prompt",
                                ValueJson.write(new Message(prompt.id(), Role.USER, prompt.content(), prompt.meta())));
            case Decide decide -> toJson(decide.decision()).put("call", decide.callId());
        };
    }

    private static ObjectNode toJson(Decision decision) {
        return switch (decision) {
            case Decision.Allow allow
            when allow.updates().isEmpty() -> Json.object().put("allow", true).set("input", allow.input());
            case Decision.Allow allow ->
                throw new GyreException("On a cluster, an approval cannot change the permissions.");
            case Decision.Deny deny ->
                Json.object().put("message", deny.message()).put("interrupt", deny.interrupt());
            case Decision.Defer defer ->
                throw new GyreException("This approval is deferred already. Allow or deny it.");
        };
    }

    private static Request of(String id, JsonNode json) {
        TurnOptions options = TurnOptions.of(json.required("options"));
        if (json.has("prompt")) {
            Message message = ValueJson.message(json.path("prompt"));
            Prompt.Origin origin = json.path("literal").asBoolean() ? Prompt.Origin.LITERAL : Prompt.Origin.REMOTE;
            return new Submit(
                    new Prompt(
                            id,
                            message.content(),
                            message.meta(),
                            origin,
                            json.path("query").asBoolean()),
                    options);
        }
        Decision decision = json.path("allow").asBoolean(false)
                ? new Decision.Allow(json.path("input") instanceof ObjectNode input ? input : null, List.of())
                : new Decision.Deny(
                        json.required("message").asString(),
                        json.path("interrupt").asBoolean());
        return new Decide(id, json.required("call").asString(), decision, options);
    }
}
