package dev.gyre.internal.engine;

import dev.gyre.internal.journal.OutputFiles;
import dev.gyre.internal.loop.Toolbox;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.ToolNames;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolException;
import dev.gyre.workspace.Workspace;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The tools that one agent has in one turn. Extensions may change theirs between steps. Thread-safe. */
final class AgentTools implements Toolbox {

    private final Session session;
    private final Supplier<List<Tool>> source;
    private volatile Map<String, Tool> tools = Map.of();

    AgentTools(Session session, Supplier<List<Tool>> source) {
        this.session = session;
        this.source = source;
    }

    /** Looks for changes, and returns the tools. Of two with one name, the later counts. */
    Collection<Tool> refresh() {
        Map<String, Tool> current = new LinkedHashMap<>();
        for (Tool tool : source.get()) {
            current.put(tool.spec().name(), tool);
        }
        tools = current;
        return current.values();
    }

    @Override
    public Tool find(String name) {
        Tool tool = tools.getOrDefault(name, tools.get(ToolNames.current(name)));
        if (tool == null) {
            throw new ToolException("There is no tool named " + name + " now. The tools are: "
                    + Texts.brief(String.join(", ", tools.keySet()), 1000));
        }
        return tool;
    }

    @Override
    public boolean offers(String name) {
        return tools.containsKey(name);
    }

    @Override
    public int resultLimit(Tool tool) {
        return session.engineSettings().resultLimit(tool);
    }

    @Override
    public Workspace workspace() {
        return session.workspace();
    }

    @Override
    public Map<String, Object> hostState() {
        return session.hostState();
    }

    @Override
    public OutputFiles outputs() {
        return session.outputs();
    }
}
