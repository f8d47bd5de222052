package dev.gyre.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.config.Address;
import dev.gyre.internal.mcp.config.Definition;
import dev.gyre.internal.mcp.config.Entry;
import dev.gyre.internal.mcp.config.Scope;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** How to reach an MCP server. Immutable; it starts nothing by itself. */
public final class McpServer {
    private final Reader reader;
    private final @Nullable Duration timeout;

    /** An entry's variables can be expanded only once a conversation's environment is known. */
    @FunctionalInterface
    private interface Reader {
        Definition read(String name, Map<String, String> variables);
    }

    /** Carries JSON-RPC messages to a server that the host runs. It is called on many threads at once. */
    @FunctionalInterface
    public interface Exchange {
        /**
         * Delivers a message. Its thread is interrupted if the request is cancelled.
         *
         * @return the response, if the message is a request. For any other message the value is ignored.
         */
        @Nullable
        JsonNode send(JsonNode message) throws Exception;
    }

    private McpServer(Reader reader, @Nullable Duration timeout) {
        this.reader = reader;
        this.timeout = timeout;
    }

    /** A program that speaks on its standard streams. It runs in the project's folder, without a shell. */
    public static McpServer stdio(String... command) {
        return stdio(List.of(command), Map.of());
    }

    /** A program that gets these variables beside the conversation's own. */
    public static McpServer stdio(List<String> command, Map<String, String> environment) {
        Address address = new Address.Program(command, environment);
        return at(
                address,
                Json.object()
                        .put("type", "stdio")
                        .put("command", command.getFirst())
                        .set("args", Json.strings(command.subList(1, command.size()))));
    }

    /** A server that speaks streamable HTTP. The headers go with every request. */
    public static McpServer http(URI url, Map<String, String> headers) {
        return at(
                new Address.Web(url, headers, false),
                Json.object().put("type", "http").put("url", url.toString()));
    }

    /** A server inside the host. Pass what it sends by itself to {@link McpServers#receive}. */
    public static McpServer hosted(Exchange exchange) {
        return at(
                new Address.Hosted(message -> deliver(exchange, message)),
                Json.object().put("type", "sdk"));
    }

    /** A server as an entry of {@code mcpServers} describes it. If the entry is wrong, the server shows as failed. */
    public static McpServer of(JsonNode entry) {
        JsonNode copy = entry.deepCopy();
        return new McpServer((name, variables) -> Entry.read(name, copy, Scope.DYNAMIC, variables), null);
    }

    /** Returns this server with another limit on how long a call may go without an answer or a progress report. */
    public McpServer withTimeout(Duration limit) {
        if (!limit.isPositive()) {
            throw new IllegalArgumentException("The timeout must be above 0, not " + limit + ".");
        }
        return new McpServer(reader, limit);
    }

    Definition define(String name, Map<String, String> variables) {
        Definition read = reader.read(name, variables);
        return timeout == null
                ? read
                : new Definition(name, read.scope(), read.address(), timeout, read.written(), read.warnings());
    }

    private static McpServer at(Address address, JsonNode written) {
        return new McpServer(
                (name, variables) -> new Definition(name, Scope.DYNAMIC, address, null, written, List.of()), null);
    }

    private static JsonNode deliver(Exchange exchange, JsonNode message) {
        try {
            return requireNonNullElse(exchange.send(message), Json.object());
        } catch (Exception e) {
            throw new GyreException("The host could not reach it. " + Texts.describe(e), e);
        }
    }
}
