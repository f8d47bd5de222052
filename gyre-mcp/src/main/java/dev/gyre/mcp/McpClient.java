package dev.gyre.mcp;

import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.client.Connection;
import dev.gyre.internal.mcp.client.Snapshot;
import dev.gyre.internal.mcp.wire.Caller;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/**
 * A connected server that many engines use at once, through {@link Mcp.Builder#shared}. Thread-safe. Whoever connects it
 * closes it; engines never do.
 */
public final class McpClient implements AutoCloseable {
    private final Connection connection;

    private McpClient(Connection connection) {
        this.connection = connection;
    }

    /** Connects with the JVM's environment. See {@link #connect(String, McpServer, Path, Map)}. */
    public static McpClient connect(String name, McpServer server, Path folder) {
        return connect(name, server, folder, System.getenv());
    }

    /**
     * Connects, and returns once the server has listed what it offers.
     *
     * @param folder where a program runs, and what the server is told is its root
     * @throws GyreException if it cannot connect
     */
    public static McpClient connect(String name, McpServer server, Path folder, Map<String, String> environment) {
        Workspace workspace = new Workspace(
                folder.toAbsolutePath(),
                environment,
                Workspace.homeIn(environment).resolve(".gyre"),
                Clock.systemUTC());
        Connection connection = new Connection(server.define(name, environment), workspace, Caller.DECLINE);
        connection.start();
        connection.awaitStart();
        Snapshot snapshot = connection.snapshot();
        if (snapshot.state() != Snapshot.State.CONNECTED) {
            connection.close();
            throw new GyreException(connection.about(
                    snapshot.error().isEmpty() ? "The wait for it was interrupted." : snapshot.error()));
        }
        return new McpClient(connection);
    }

    public McpStatus status() {
        return McpStatus.of(connection.definition(), connection.snapshot());
    }

    Connection connection() {
        return connection;
    }

    /** Ends the server, and fails the calls that are running. */
    @Override
    public void close() {
        connection.close();
    }
}
