package dev.gyre.internal.mcp.wire;

import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What Gyre's own transports share: they deal in trees, and this makes them fit the SDK. */
abstract class TreeTransport implements McpClientTransport {
    private volatile Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler = Function.identity();
    private volatile Consumer<Throwable> onFailure = failure -> {};

    /** Begins to read. */
    void open() {}

    /** Sends a message without blocking. The outcome says only whether that worked: a response goes to {@link #received}. */
    abstract Mono<Void> send(ObjectNode message);

    final void received(JsonNode message) {
        Messages.read(message)
                .ifPresent(known -> handler.apply(Mono.just(known)).subscribe());
    }

    /** Reports that the server has gone for good. */
    final void lost(String reason) {
        onFailure.accept(new RequestFailure(RequestFailure.Kind.BROKEN, reason));
    }

    @Override
    public final Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> inbound) {
        handler = inbound;
        return Mono.fromRunnable(this::open);
    }

    @Override
    public final void setExceptionHandler(Consumer<Throwable> listener) {
        onFailure = listener;
    }

    @Override
    public final Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.defer(() -> send(Messages.write(message)));
    }

    @Override
    public final <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return Messages.MAPPER.convertValue(data, type);
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }
}
