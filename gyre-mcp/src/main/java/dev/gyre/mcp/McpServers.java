package dev.gyre.mcp;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The servers of one conversation, from {@code engine.extension(McpServers.class)}. Thread-safe. A change reaches the
 * model with its next request. A name that no server has gives a {@code GyreException}.
 */
public interface McpServers {
    List<McpStatus> status();

    /** Starts a server afresh, and returns once it has connected or failed. */
    McpStatus reconnect(String name);

    /** Switches a server on or off for this engine, and returns once it has connected, failed or stopped. */
    McpStatus toggle(String name, boolean enabled);

    /** Adds a server, in place of any of that name, and returns at once. The first turn waits for it like the others. */
    void add(String name, McpServer server);

    /**
     * Replaces the servers that earlier calls of this method set, and returns once the new ones have connected or
     * failed. One that has not changed keeps running.
     */
    Changes setServers(Map<String, McpServer> servers);

    /** Takes a JSON-RPC message that a {@linkplain McpServer#hosted hosted} server sent by itself. It does not block. */
    void receive(String name, JsonNode message);

    /**
     * What {@link #setServers} did.
     *
     * @param errors why servers failed, by name
     */
    record Changes(List<String> added, List<String> removed, Map<String, String> errors) {}
}
