package dev.gyre.cli.host;

import static java.util.Objects.requireNonNull;

import dev.gyre.cli.wire.JsonLineWriter;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends control requests to the host and matches its replies to them. Thread-safe. */
final class HostLink {
    private final JsonLineWriter out;
    private final Map<String, CompletableFuture<JsonNode>> open = new ConcurrentHashMap<>();
    private volatile boolean closed;

    /** The host's input has ended, so it can answer nothing more. */
    static final class ClosedException extends GyreException {
        ClosedException() {
            super("The host closed its input before it answered.");
        }
    }

    HostLink(JsonLineWriter out) {
        this.out = out;
    }

    /**
     * Waits for the host's answer, as long as the host takes. An interrupt withdraws the request.
     *
     * @throws GyreException if the host answers with an error, or never will
     */
    JsonNode ask(String subtype, ObjectNode request) throws InterruptedException {
        String id = Ids.next();
        CompletableFuture<JsonNode> answer = new CompletableFuture<>();
        open.put(id, answer);
        try {
            if (closed) {
                throw new ClosedException();
            }
            send(Json.object()
                    .put("type", "control_request")
                    .put("request_id", id)
                    .set("request", request.put("subtype", subtype)));
            return answer.get();
        } catch (ExecutionException e) {
            throw (GyreException) requireNonNull(e.getCause());
        } catch (InterruptedException e) {
            send(Json.object().put("type", "control_cancel_request").put("request_id", id));
            throw e;
        } finally {
            open.remove(id);
        }
    }

    /** Takes a reply of the host. One that comes too late is ignored. */
    void answered(JsonNode response) {
        CompletableFuture<JsonNode> answer =
                open.get(response.path("request_id").asString(""));
        if (answer != null && response.path("subtype").asString("").equals("success")) {
            answer.complete(response.path("response"));
        } else if (answer != null) {
            answer.completeExceptionally(new GyreException(
                    "The host failed: " + response.path("error").asString("it gave no reason")));
        }
    }

    void reply(JsonNode requestId, ObjectNode payload) {
        respond(Json.object()
                .put("subtype", "success")
                .set("request_id", requestId)
                .set("response", payload));
    }

    void refuse(JsonNode requestId, String error) {
        respond(Json.object().put("subtype", "error").put("error", error).set("request_id", requestId));
    }

    void close() {
        closed = true;
        open.values().forEach(answer -> answer.completeExceptionally(new ClosedException()));
    }

    private void respond(ObjectNode response) {
        send(Json.object().put("type", "control_response").set("response", response));
    }

    private void send(ObjectNode message) {
        out.writeLine(message);
        out.flush();
    }
}
