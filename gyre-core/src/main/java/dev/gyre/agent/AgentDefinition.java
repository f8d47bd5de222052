package dev.gyre.agent;

import dev.gyre.internal.tool.ToolNames;
import dev.gyre.permission.PermissionMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kind of subagent. It works under its parent's rules, budget, interrupt and checkpoints.
 *
 * @param description tells the model when to use it
 * @param prompt its system prompt
 * @param tools the names of its tools, or null for all that its parent has; {@code mcp__server} names a whole server
 * @param deny rules that hold for it alone
 * @param model null for its parent's
 * @param permissionMode null for its parent's; it is never wider than that
 * @param background whether it runs beside its parent unless the call says otherwise
 */
public record AgentDefinition(
        String name,
        String description,
        String prompt,
        @Nullable List<String> tools,
        List<String> deny,
        @Nullable String model,
        @Nullable PermissionMode permissionMode,
        int maxTurns,
        boolean background) {
    public static final int DEFAULT_MAX_TURNS = 500;

    public AgentDefinition {
        if (name.isBlank() || name.contains(":") || description.isBlank()) {
            throw new IllegalArgumentException("An agent needs a name with no colon in it, and a description.");
        }
        if (maxTurns < 1) {
            throw new IllegalArgumentException("maxTurns must be at least 1, not " + maxTurns);
        }
        tools = tools == null ? null : List.copyOf(tools);
        deny = List.copyOf(deny);
    }

    public static AgentDefinition of(String name, String description, String prompt) {
        return new AgentDefinition(name, description, prompt, null, List.of(), null, null, DEFAULT_MAX_TURNS, false);
    }

    public AgentDefinition withTools(String... names) {
        return new AgentDefinition(
                name, description, prompt, List.of(names), deny, model, permissionMode, maxTurns, background);
    }

    public AgentDefinition withModel(@Nullable String other) {
        return new AgentDefinition(name, description, prompt, tools, deny, other, permissionMode, maxTurns, background);
    }

    /** Returns whether this agent may have a tool. */
    public boolean has(String tool) {
        return tools == null
                || tools.stream()
                        .map(named -> named.replaceFirst("(__\\*|\\(.*)$", ""))
                        .map(ToolNames::current)
                        .anyMatch(named -> named.equals("*")
                                || named.equals(tool)
                                || (named.startsWith("mcp__") && tool.startsWith(named + "__")));
    }
}
