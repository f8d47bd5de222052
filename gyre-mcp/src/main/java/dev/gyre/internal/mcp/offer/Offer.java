package dev.gyre.internal.mcp.offer;

import dev.gyre.event.Event;
import dev.gyre.extension.Command;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.mcp.client.Snapshot;
import dev.gyre.internal.support.Texts;
import dev.gyre.tool.Tool;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * What a conversation's servers offer it now. Thread-safe.
 *
 * <p>Servers change on their own threads, and a shared one knows nothing of its conversations. So nothing is pushed:
 * the conversation compares their snapshots before each step, and emits their warnings then.
 */
public final class Offer {
    private static final int MAX_INSTRUCTION_CHARS = 2_000;

    private final ExtensionContext context;
    private final ToolLoading loading;
    private final ToolNames names = new ToolNames();
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<String> warned = new HashSet<>();
    private final Set<String> introduced = new HashSet<>();
    private Map<Server, Snapshot> seen = Map.of();
    private boolean begun;

    public Offer(ExtensionContext context) {
        this.context = context;
        this.loading = new ToolLoading(context);
    }

    /** Takes in what has changed. It is cheap when nothing has. */
    public void update(List<Server> servers) {
        lock.lock();
        try {
            Map<Server, Snapshot> now = new LinkedHashMap<>();
            servers.forEach(server -> now.put(server, server.snapshot()));
            if (!now.equals(seen)) {
                Map<Server, Snapshot> before = seen;
                seen = now;
                rebuildTools(before);
            }
            begun = true;
        } finally {
            lock.unlock();
        }
    }

    public List<Tool> tools() {
        return loading.tools();
    }

    /** Returns the prompts of these servers. Unlike {@link #update}, it leaves the conversation alone. */
    public List<Command> commands(List<Server> servers) {
        lock.lock();
        try {
            names.reserveServers(servers.stream().map(Server::name).toList());
            return servers.stream()
                    .flatMap(server -> server.snapshot().listing().prompts().stream()
                            .map(prompt -> new PromptCommand(
                                            names.plain(
                                                    server.name(),
                                                    prompt.path("name").asString("")),
                                            server,
                                            prompt)
                                    .command()))
                    .toList();
        } finally {
            lock.unlock();
        }
    }

    /** Returns what a server wants the model to know. */
    public static Optional<String> instructions(Server server) {
        String text = Texts.head(server.snapshot().listing().instructions().strip(), MAX_INSTRUCTION_CHARS);
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of("The MCP server " + server.name() + " says of its own tools:\n" + text);
    }

    private void rebuildTools(Map<Server, Snapshot> before) {
        names.reserveServers(seen.keySet().stream().map(Server::name).toList());
        List<ServerTool> tools = new ArrayList<>();
        seen.forEach((server, snapshot) -> {
            Consumer<String> warnOnce = warning -> {
                if (warned.add(server.connection().about(warning))) {
                    warn(server, warning);
                }
            };
            server.connection().definition().warnings().forEach(warnOnce);
            snapshot.listing().warnings().forEach(warnOnce);
            tools.addAll(new ServerTools(server, names, warnOnce).of(snapshot.listing()));
            if (!snapshot.equals(before.get(server))) {
                report(server, snapshot);
            }
        });
        loading.update(tools);
        loading.announce();
    }

    private void report(Server server, Snapshot snapshot) {
        if (!snapshot.error().isEmpty()) {
            warn(server, snapshot.error());
        } else if (snapshot.state() == Snapshot.State.PENDING && !begun) {
            warn(server, "It is still starting. Its tools will be added when it is ready.");
        } else if (snapshot.state() == Snapshot.State.CONNECTED && introduced.add(server.name()) && begun) {
            instructions(server).ifPresent(context::tell); // too late for the system prompt
        }
    }

    private void warn(Server server, String warning) {
        context.emit(new Event.Warning("mcp", server.connection().about(warning)));
    }
}
