package dev.gyre.internal.mcp.wire;

import dev.gyre.internal.support.Json;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.ToolParamHeaderAnnotations;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpTransportRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Fits the SDK's stateless HTTP transport, on which each request is an exchange of its own, to a session. */
final class StatelessHttpTransport extends TreeTransport {
    private final HttpClientMcpTransport http;
    private final Map<JsonNode, Sinks.Empty<Void>> cancellations = new ConcurrentHashMap<>();
    private final Map<String, List<ToolParamHeaderAnnotations.Annotation>> mirroredArguments =
            new ConcurrentHashMap<>();

    StatelessHttpTransport(HttpClientMcpTransport http) {
        this.http = http;
    }

    /** Only requests travel. One is cancelled by closing its stream. */
    @Override
    Mono<Void> send(ObjectNode message) {
        if (!message.has("id") || !message.has("method")) {
            Optional.ofNullable(cancellations.get(message.at("/params/requestId")))
                    .ifPresent(Sinks.Empty::tryEmitEmpty);
            return Mono.empty();
        }
        JsonNode id = message.path("id");
        Sinks.Empty<Void> cancelled = Sinks.empty();
        cancellations.put(id, cancelled);
        return http.exchange(request(message))
                .takeUntilOther(cancelled.asMono())
                .map(Messages::tree)
                .doOnNext(reply -> {
                    reply.at("/result/tools").forEach(this::noteMirroredArguments);
                    received(reply);
                })
                .doFinally(signal -> cancellations.remove(id))
                .then();
    }

    private McpTransportRequest request(ObjectNode message) {
        String method = message.path("method").asString();
        JsonNode params = message.path("params");
        String name = Json.text(params, params.has("uri") ? "uri" : "name");
        McpTransportRequest.Builder request = McpTransportRequest.builder(
                        new JsonRpc.JSONRPCRequest(method, message.path("id").asString(), params),
                        Peer.STATELESS_REVISION)
                .roundTimeout(Peer.NO_LIMIT);
        if (name != null) {
            request.name(name)
                    .paramHeaders(method.equals("tools/call") ? headers(name, params.path("arguments")) : Map.of());
        }
        return request.build();
    }

    /** A tool's schema can ask for some arguments to be repeated as headers, for the sake of routers. */
    private void noteMirroredArguments(JsonNode tool) {
        String name = tool.path("name").asString("");
        mirroredArguments.remove(name);
        if (!name.isBlank() && tool.path("inputSchema").findValue(ToolParamHeaderAnnotations.KEYWORD) != null) {
            mirroredArguments.put(
                    name,
                    ToolParamHeaderAnnotations.parse(Messages.MAPPER.convertValue(tool, McpSchema.Tool.class))
                            .valid());
        }
    }

    private Map<String, String> headers(String tool, JsonNode arguments) {
        Map<String, String> headers = new HashMap<>();
        for (ToolParamHeaderAnnotations.Annotation mirrored : mirroredArguments.getOrDefault(tool, List.of())) {
            JsonNode value = arguments;
            for (String field : mirrored.path()) {
                value = value.path(field);
            }
            if (value.isValueNode() && !value.isNull()) {
                headers.put(mirrored.name(), value.asString());
            }
        }
        return headers;
    }
}
