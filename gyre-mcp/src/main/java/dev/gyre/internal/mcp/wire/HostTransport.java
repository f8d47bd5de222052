package dev.gyre.internal.mcp.wire;

import dev.gyre.internal.support.Json;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Passes each message to a function of the host, on a thread of its own, since the function blocks. */
final class HostTransport extends TreeTransport {
    private final Function<JsonNode, JsonNode> exchange;
    private final Map<Thread, JsonNode> requestIds = new ConcurrentHashMap<>();

    HostTransport(Function<JsonNode, JsonNode> exchange) {
        this.exchange = exchange;
    }

    @Override
    Mono<Void> send(ObjectNode message) {
        if (Messages.CANCELLED.equals(Json.text(message, "method"))) {
            interrupt(message.at("/params/requestId")::equals);
        }
        CompletableFuture<Void> sent = new CompletableFuture<>();
        Thread thread = Thread.ofVirtual().unstarted(() -> pass(message, sent));
        requestIds.put(thread, message.path("id"));
        thread.start();
        return Mono.fromFuture(sent);
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.fromRunnable(() -> interrupt(id -> true));
    }

    private void pass(ObjectNode message, CompletableFuture<Void> sent) {
        try {
            JsonNode response = exchange.apply(message);
            if (message.has("id") && message.has("method") && response instanceof ObjectNode object) {
                received(Json.object().setAll(object).set("id", message.path("id")));
            }
            sent.complete(null);
        } catch (RuntimeException e) {
            sent.completeExceptionally(e);
        } finally {
            requestIds.remove(Thread.currentThread());
        }
    }

    private void interrupt(Predicate<JsonNode> requestId) {
        requestIds.forEach((thread, id) -> {
            if (requestId.test(id)) {
                thread.interrupt();
            }
        });
    }
}
