package dev.gyre.cli.acp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.wire.EventJson;
import dev.gyre.cli.wire.JsonLineReader;
import dev.gyre.cli.wire.JsonLineWriter;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * JSON-RPC in both directions, a message to a line. The editor's messages are handled in order on the thread that reads
 * them, so a handler moves what takes long to {@link Request#inBackground}. Thread-safe.
 */
final class RpcPeer {
    private static final String CANCEL_REQUEST = "$/cancel_request";

    private final JsonLineReader in;
    private final JsonLineWriter out;
    private final ExecutorService background = Executors.newVirtualThreadPerTaskExecutor();
    private final Map<JsonNode, Runnable> cancellers = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<JsonNode>> questions = new ConcurrentHashMap<>();

    RpcPeer(Invocation invocation) {
        this.in = new JsonLineReader(invocation.in());
        this.out = new JsonLineWriter(invocation.out(), new EventJson(model -> Optional.empty()));
    }

    /** Reads until the input ends. Whatever the handler throws becomes the error of its request. */
    void serve(Consumer<Request> handler) throws IOException {
        Consumer<String> unreadable = problem -> sendError(NullNode.getInstance(), RpcException.PARSE_ERROR, problem);
        boolean more = true;
        while (more) {
            more = in.next(message -> dispatch(message, handler), unreadable);
        }
    }

    /** Waits until every request has its answer. */
    void awaitAnswers() {
        background.close();
    }

    void tell(String method, ObjectNode params) {
        send(Json.object().put("method", method).set("params", params));
    }

    /** Waits for the editor's answer, as long as its user takes. An interrupt withdraws the question. */
    JsonNode ask(String method, ObjectNode params) throws InterruptedException {
        String id = Ids.next();
        CompletableFuture<JsonNode> answer = new CompletableFuture<>();
        questions.put(id, answer);
        try {
            send(Json.object().put("id", id).put("method", method).set("params", params));
            return answer.get();
        } catch (ExecutionException e) {
            throw (GyreException) requireNonNull(e.getCause());
        } catch (InterruptedException e) {
            tell(CANCEL_REQUEST, Json.object().put("requestId", id));
            throw e;
        } finally {
            questions.remove(id);
        }
    }

    private void dispatch(JsonNode message, Consumer<Request> handler) {
        String method = Json.text(message, "method");
        if (CANCEL_REQUEST.equals(method)) {
            cancellers.getOrDefault(message.at("/params/requestId"), () -> {}).run();
        } else if (method != null) {
            Request request = new Request(message.path("id"), method, message.path("params"));
            request.attempt(() -> handler.accept(request));
        } else if (message.has("result") || message.has("error")) {
            answered(message);
        } else {
            JsonNode id = requireNonNullElse(message.get("id"), NullNode.getInstance());
            sendError(id, RpcException.INVALID_REQUEST, "A message needs a method, a result or an error.");
        }
    }

    /** An answer that comes after its question was withdrawn is ignored. */
    private void answered(JsonNode message) {
        CompletableFuture<JsonNode> answer = questions.get(requireNonNullElse(Json.text(message, "id"), ""));
        if (answer != null && message.hasNonNull("error")) {
            answer.completeExceptionally(new GyreException("The editor failed: " + message.at("/error/message")));
        } else if (answer != null) {
            answer.complete(message.path("result"));
        }
    }

    private void sendError(JsonNode id, int code, String message) {
        send(Json.object()
                .set("id", id)
                .set("error", Json.object().put("code", code).put("message", message)));
    }

    private void send(ObjectNode message) {
        out.writeLine(message.put("jsonrpc", "2.0"));
        out.flush();
    }

    /** A request of the editor, which gets one answer, or a notification, which gets none. */
    final class Request {
        private final JsonNode id;
        private final String method;
        private final JsonNode params;
        private final AtomicBoolean open;

        private Request(JsonNode id, String method, JsonNode params) {
            this.id = id;
            this.method = method;
            this.params = params;
            this.open = new AtomicBoolean(!id.isMissingNode());
        }

        String method() {
            return method;
        }

        JsonNode params() {
            return params;
        }

        String text(String field) {
            return RpcException.requireText(params, field);
        }

        void reply(ObjectNode result) {
            if (settle()) {
                send(Json.object().set("id", id).set("result", result));
            }
        }

        void inBackground(Runnable work) {
            background.execute(() -> attempt(work));
        }

        /** Says what to do if the editor withdraws this request before it has its answer. */
        void onCancel(Runnable canceller) {
            cancellers.put(id, canceller);
        }

        private void attempt(Runnable work) {
            try {
                work.run();
            } catch (RuntimeException failure) {
                if (settle()) {
                    sendError(
                            id,
                            failure instanceof RpcException coded ? coded.code() : RpcException.INTERNAL_ERROR,
                            Texts.describe(failure));
                }
            }
        }

        private boolean settle() {
            cancellers.remove(id);
            return open.getAndSet(false);
        }
    }
}
