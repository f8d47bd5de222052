package dev.gyre.internal.mcp.offer;

import dev.gyre.internal.mcp.client.Connection;
import dev.gyre.internal.mcp.client.Snapshot;
import dev.gyre.internal.mcp.wire.Caller;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A connection, as one conversation uses it. Thread-safe. */
public final class Server {
    private final Connection connection;
    private final boolean shared;
    private final UnaryOperator<JsonNode> elicitor;
    private volatile boolean enabled = true;

    /** A shared connection belongs to the host, so this conversation never stops it. */
    public Server(Connection connection, boolean shared, UnaryOperator<JsonNode> elicitor) {
        this.connection = connection;
        this.shared = shared;
        this.elicitor = elicitor;
    }

    public String name() {
        return connection.definition().name();
    }

    public Connection connection() {
        return connection;
    }

    public Snapshot snapshot() {
        return enabled ? connection.snapshot() : Snapshot.DISABLED;
    }

    /** Starts it afresh, unless others are using it and it works. */
    public void reconnect() {
        enabled = true;
        if (!shared || !connection.snapshot().error().isEmpty()) {
            connection.start();
        }
    }

    public void disable() {
        enabled = false;
        if (!shared) {
            connection.stop();
        }
    }

    /** Lets go of all these servers at once, since each may take a second to exit. */
    public static void release(Collection<Server> servers) {
        List<Server> owned = servers.stream().filter(server -> !server.shared).toList();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            owned.forEach(server -> threads.execute(server.connection::close));
        }
    }

    JsonNode request(String method, ObjectNode params, Consumer<String> progress) throws InterruptedException {
        return connection.request(method, params, new Caller(progress, elicitor));
    }
}
