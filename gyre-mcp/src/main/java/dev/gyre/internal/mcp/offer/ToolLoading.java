package dev.gyre.internal.mcp.offer;

import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolOutput;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import tools.jackson.databind.JsonNode;

/**
 * Decides how tools reach the model. A few are sent whole. If there are many, the model gets their names and loads the
 * ones that it needs. Where its API can defer tools, it loads them by reference, which leaves the cache intact;
 * elsewhere a loaded tool joins the list of tools. Thread-safe.
 */
final class ToolLoading {
    private static final int MAX_WHOLE_TOOLS = 30;
    private static final int MAX_WHOLE_TOKENS = 6_000;
    private static final String LOADED = "mcp.loaded";
    private static final String NAMED = "mcp.named";

    private final ExtensionContext context;
    private final Set<String> sentWhole = new HashSet<>();
    private final ReentrantLock remembering = new ReentrantLock();
    private volatile Stock stock = new Stock(List.of(), List.of());

    /** What is always on offer, the search included, and what is loaded on demand. */
    private record Stock(List<Tool> whole, List<ServerTool> onDemand) {}

    ToolLoading(ExtensionContext context) {
        this.context = context;
    }

    /** A tool that was sent whole stays so, since taking it back would cost the cache. For one thread at a time. */
    void update(List<ServerTool> tools) {
        if (stock.onDemand().isEmpty()
                && tools.size() <= MAX_WHOLE_TOOLS
                && tools.stream().mapToLong(tool -> Tokens.of(tool.spec())).sum() <= MAX_WHOLE_TOKENS) {
            tools.forEach(tool -> sentWhole.add(tool.spec().name()));
        }
        List<Tool> whole = new ArrayList<>(tools.stream()
                .filter(tool -> sentWhole.contains(tool.spec().name()))
                .toList());
        List<ServerTool> onDemand = tools.stream()
                .filter(tool -> !sentWhole.contains(tool.spec().name()))
                .toList();
        if (!onDemand.isEmpty()) {
            whole.add(new ToolSearch(onDemand.stream().map(ServerTool::spec).toList(), this::load));
        }
        stock = new Stock(whole, onDemand);
    }

    List<Tool> tools() {
        Stock now = stock;
        List<Tool> tools = new ArrayList<>(now.whole());
        if (context.modelDefersTools()) {
            now.onDemand().forEach(tool -> tools.add(tool.deferred()));
        } else if (!now.onDemand().isEmpty()) {
            Set<String> loaded = recall(LOADED);
            now.onDemand().stream()
                    .filter(tool -> loaded.contains(tool.spec().name()))
                    .forEach(tools::add);
        }
        return tools;
    }

    /** The search tool's description lists the first names and never changes, so later ones are told in a note. */
    void announce() {
        List<String> names =
                stock.onDemand().stream().map(tool -> tool.spec().name()).toList();
        boolean first = context.recall(NAMED).isEmpty();
        List<String> added = remember(NAMED, names);
        if (!first && !added.isEmpty()) {
            context.tell("ToolSearch can now load these tools too:\n" + ToolSearch.listing(added));
        }
    }

    private ToolOutput load(List<String> names) {
        remember(LOADED, names);
        if (!context.modelDefersTools()) {
            return ToolOutput.of("You can now call: " + String.join(", ", names));
        }
        return ToolOutput.of(names.stream()
                .<Block>map(name -> new Block.Native(
                        BlockJson.ANTHROPIC,
                        Json.object().put("type", "tool_reference").put("tool_name", name),
                        false))
                .toList());
    }

    /** Adds names to a set that follows the conversation, and returns those that are new. */
    private List<String> remember(String key, List<String> names) {
        remembering.lock();
        try {
            Set<String> known = recall(key);
            List<String> added =
                    names.stream().filter(name -> !known.contains(name)).toList();
            if (known.addAll(added)) {
                context.remember(key, Json.strings(known));
            }
            return added;
        } finally {
            remembering.unlock();
        }
    }

    private Set<String> recall(String key) {
        return new LinkedHashSet<>(Json.list(context.recall(key).orElseGet(Json::array), JsonNode::asString));
    }
}
