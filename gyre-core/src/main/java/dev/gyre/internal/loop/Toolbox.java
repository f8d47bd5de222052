package dev.gyre.internal.loop;

import dev.gyre.internal.journal.OutputFiles;
import dev.gyre.tool.Tool;
import dev.gyre.workspace.Workspace;
import java.util.Map;

/** The tools of one agent, and their surroundings. */
public interface Toolbox {
    /** Returns the tool, or throws a {@code ToolException} that lists the ones there are. */
    Tool find(String name);

    boolean offers(String name);

    int resultLimit(Tool tool);

    Workspace workspace();

    Map<String, Object> hostState();

    OutputFiles outputs();
}
