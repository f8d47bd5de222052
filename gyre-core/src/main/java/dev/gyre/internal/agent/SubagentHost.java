package dev.gyre.internal.agent;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.extension.Extension;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.request.Budget;
import dev.gyre.tool.Tool;
import java.util.List;
import java.util.function.Supplier;

/** What subagents need from the conversation that they work for. Thread-safe. */
public interface SubagentHost {
    /** Returns the main agent's journal, which records what subagents spend and what they are refused. */
    Journal journal();

    /** Returns all of the conversation's extensions, as one. */
    Extension extensions();

    Budget budget();

    /** Returns a new list of the tools that the caller has chosen and that no deny rule hides. */
    List<Tool> availableTools();

    /** Returns what the main agent works with in the running turn. */
    Scope mainScope();

    /**
     * Puts together what a subagent's loop works with.
     *
     * @param tools is asked before each step
     */
    Scope openScope(Agent agent, AgentDefinition definition, Scope parent, Supplier<List<Tool>> tools);
}
