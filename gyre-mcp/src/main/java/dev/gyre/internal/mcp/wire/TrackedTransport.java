package dev.gyre.internal.mcp.wire;

import dev.gyre.internal.support.Json;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Sits between the SDK's session and a transport, to learn what the session keeps to itself: ids and failures. */
final class TrackedTransport implements McpClientTransport {
    private final McpClientTransport transport;
    private final Consumer<Throwable> onConnectFailure;
    private volatile Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> session = Function.identity();
    private volatile Context revision = Context.empty();

    TrackedTransport(McpClientTransport transport, Consumer<Throwable> onConnectFailure) {
        this.transport = transport;
        this.onConnectFailure = onConnectFailure;
    }

    /** Has HTTP requests name this revision of the protocol. */
    void useRevision(String negotiated) {
        revision = Context.of(McpAsyncClient.NEGOTIATED_PROTOCOL_VERSION, negotiated);
    }

    /** Gives the session a message as if the server had sent it. */
    void inject(JSONRPCMessage message) {
        session.apply(Mono.just(message)).subscribe();
    }

    /** The session remembers a request until it is answered, which a cancelled one never is. */
    void forget(Object requestId) {
        inject(JSONRPCResponse.result(requestId, Json.object()));
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        session = handler;
        return transport.connect(handler).doOnError(onConnectFailure).onErrorComplete();
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.deferContextual(context -> {
            if (message instanceof JSONRPCRequest request) {
                context.get(OpenRequest.class).sentAs(request.id());
            }
            return transport.sendMessage(message).contextWrite(revision);
        });
    }

    /** Every result is wanted as a tree, which most already are. */
    @Override
    @SuppressWarnings("unchecked")
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return (T) Messages.tree(data);
    }

    @Override
    public Mono<Void> closeGracefully() {
        return transport.closeGracefully().contextWrite(revision);
    }
}
