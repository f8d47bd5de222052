package dev.gyre.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.extension.Call;
import dev.gyre.extension.Command;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.mcp.client.Connection;
import dev.gyre.internal.mcp.client.Deadline;
import dev.gyre.internal.mcp.client.Snapshot;
import dev.gyre.internal.mcp.config.Address;
import dev.gyre.internal.mcp.config.Definition;
import dev.gyre.internal.mcp.config.Limits;
import dev.gyre.internal.mcp.config.Policy;
import dev.gyre.internal.mcp.offer.Offer;
import dev.gyre.internal.mcp.offer.Server;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolOutput;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Holds the servers of one conversation. Until it has one, it does nothing and loads nothing. Thread-safe. */
final class McpExtension implements Extension, McpServers {
    private final ExtensionContext context;
    private final Policy policy;
    private final Elicitation.@Nullable Callback elicitation;
    private final ReentrantLock changing = new ReentrantLock();
    private final Set<String> replaceable = new LinkedHashSet<>();
    private volatile List<Server> servers = List.of();
    private volatile @Nullable Offer offer;
    private boolean closed;

    McpExtension(ExtensionContext context, Policy policy, Elicitation.@Nullable Callback elicitation) {
        this.policy = policy;
        this.context = context;
        this.elicitation = elicitation;
    }

    void start(Definition wanted) {
        Definition definition =
                policy.refusal(wanted, context.settings()).map(wanted::refused).orElse(wanted);
        Elicitor elicitor = new Elicitor(definition.name(), elicitation);
        Connection connection = new Connection(definition, context.workspace(), elicitation == null ? null : elicitor);
        put(new Server(connection, false, elicitor));
        connection.start();
    }

    void share(Connection connection) {
        Definition definition = connection.definition();
        policy.refusal(definition, context.settings())
                .ifPresentOrElse(
                        reason -> start(definition.refused(reason)),
                        () -> put(new Server(connection, true, new Elicitor(definition.name(), elicitation))));
    }

    @Override
    public void sessionStarted(Start reason) {
        if (!servers.isEmpty()) {
            Deadline deadline = Deadline.in(Limits.of(context.workspace()).firstTurn());
            servers.forEach(server -> server.connection().awaitStart(deadline));
        }
    }

    @Override
    public List<Tool> tools() {
        Offer current = offer;
        if (current == null) {
            return List.of();
        }
        current.update(servers);
        return current.tools();
    }

    /** A call may change what its server offers, and the model should hear of that together with the result. */
    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        ToolOutput output = work.get();
        Offer current = offer;
        if (current != null && !Thread.currentThread().isInterrupted()) {
            current.update(servers);
        }
        return output;
    }

    @Override
    public Optional<String> instructions() {
        List<String> parts = new ArrayList<>();
        for (Server server : servers) {
            Offer.instructions(server).ifPresent(parts::add);
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(String.join("\n\n", parts));
    }

    @Override
    public List<Command> commands() {
        List<Command> commands = new ArrayList<>();
        commands.add(new Command(
                "mcp",
                "Show the MCP servers, or reconnect, enable or disable one",
                StatusCommand.HINT,
                false,
                new StatusCommand(this)));
        Offer current = offer;
        if (current != null) {
            commands.addAll(current.commands(servers));
        }
        return commands;
    }

    @Override
    public void describe(ObjectNode details) {
        ArrayNode described = details.putArray("mcp_servers");
        for (McpStatus server : status()) {
            described
                    .addObject()
                    .put("name", server.name())
                    .put("status", server.state().word());
        }
    }

    @Override
    public List<McpStatus> status() {
        List<McpStatus> all = new ArrayList<>();
        for (Server server : servers) {
            all.add(statusOf(server));
        }
        return all;
    }

    @Override
    public McpStatus reconnect(String name) {
        Server server = named(name);
        server.reconnect();
        return settled(server);
    }

    @Override
    public McpStatus toggle(String name, boolean enabled) {
        Server server = named(name);
        if (!enabled) {
            server.disable();
            return statusOf(server);
        }
        return server.snapshot().state() == Snapshot.State.DISABLED ? reconnect(name) : settled(server);
    }

    @Override
    public void add(String name, McpServer server) {
        start(server.define(name, context.workspace().environment()));
    }

    @Override
    public Changes setServers(Map<String, McpServer> wanted) {
        List<String> added = new ArrayList<>();
        List<String> removed;
        List<Server> current;
        changing.lock();
        try {
            removed = replaceable.stream()
                    .filter(name -> !wanted.containsKey(name))
                    .toList();
            remove(server -> removed.contains(server.name()));
            wanted.forEach((name, server) -> {
                Definition definition = server.define(name, context.workspace().environment());
                if (find(name)
                        .filter(old -> old.connection().definition().sameServerAs(definition))
                        .isEmpty()) {
                    start(definition);
                    added.add(name);
                    replaceable.add(name);
                }
            });
            replaceable.retainAll(wanted.keySet());
            current = wanted.keySet().stream().map(this::named).toList();
        } finally {
            changing.unlock();
        }
        return new Changes(
                List.copyOf(added),
                removed,
                current.stream()
                        .map(McpExtension::settled)
                        .filter(status -> !status.error().isEmpty())
                        .collect(Collectors.toUnmodifiableMap(McpStatus::name, McpStatus::error)));
    }

    @Override
    public void receive(String name, JsonNode message) {
        Connection connection = named(name).connection();
        if (!(connection.definition().address() instanceof Address.Hosted)) {
            throw new GyreException(connection.about("It is not run by the host."));
        }
        connection.receive(message);
    }

    @Override
    public void close() {
        changing.lock();
        try {
            closed = true;
            if (!servers.isEmpty()) {
                remove(server -> true);
            }
        } finally {
            changing.unlock();
        }
    }

    private void put(Server added) {
        changing.lock();
        try {
            if (closed) {
                throw new GyreException("The engine is closed.");
            }
            remove(server -> server.name().equals(added.name()));
            offer = requireNonNullElse(offer, new Offer(context));
            servers = Stream.concat(servers.stream(), Stream.of(added)).toList();
        } finally {
            changing.unlock();
        }
    }

    private void remove(Predicate<Server> unwanted) {
        List<Server> gone = servers.stream().filter(unwanted).toList();
        servers = servers.stream().filter(unwanted.negate()).toList();
        Server.release(gone);
    }

    private Optional<Server> find(String name) {
        return servers.stream().filter(server -> server.name().equals(name)).findFirst();
    }

    private Server named(String name) {
        return find(name).orElseThrow(() -> new GyreException("There is no MCP server named " + name + "."));
    }

    private static McpStatus settled(Server server) {
        server.connection().awaitStart();
        return statusOf(server);
    }

    private static McpStatus statusOf(Server server) {
        return McpStatus.of(server.connection().definition(), server.snapshot());
    }
}
