package dev.gyre.internal.agent;

import static java.util.stream.Collectors.joining;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.Input;
import dev.gyre.internal.tool.ToolNames;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import java.time.Duration;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** The tool that starts a subagent. */
final class AgentTool implements Tool {
    /** Subagents may start subagents, but those may not. */
    static final int MAX_DEPTH = 2;

    private static final ObjectNode SCHEMA = (ObjectNode) Json.parse("""
            {"type":"object","properties":{"description":{"type":"string","description":"A few words"},"prompt":{"type":"string"},\
            "subagent_type":{"type":"string"},"model":{"enum":["sonnet","opus","haiku","fable"]},"run_in_background":{"type":"boolean"}},\
            "required":["description","prompt"]}""");

    private final Subagents subagents;
    private final Supplier<Scope> parent;
    private final int depth;
    private final ToolSpec spec;

    /** Takes the agent that has this tool, and the depth of the subagents that it starts. */
    AgentTool(Subagents subagents, Supplier<Scope> parent, int depth) {
        this.subagents = subagents;
        this.parent = parent;
        this.depth = depth;
        String types = subagents.definitions().stream()
                .map(agent -> "\n- " + agent.name() + ": " + Texts.head(agent.description(), 1000))
                .collect(joining());
        this.spec = new ToolSpec(
                ToolNames.AGENT,
                "Hands a task to a subagent and returns its report. It sees only your prompt, so brief it fully."
                        + " Use it to keep bulky work out of your context; several calls run in parallel. Types:"
                        + types,
                SCHEMA);
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    /** A subagent is bounded by its steps and the budget rather than by time. */
    @Override
    public Duration timeout() {
        return Duration.ofHours(24);
    }

    @Override
    public Action prepare(ObjectNode json, ToolContext context) {
        Input input = new Input(json);
        String prompt = input.text("prompt");
        if (prompt.isBlank()) {
            throw Input.invalid("prompt", "is empty");
        } else if (input.optionalText("isolation").isPresent()) {
            throw Input.invalid("isolation", "is not supported: a subagent works in the same folder");
        }
        AgentDefinition named =
                subagents.definition(input.optionalText("subagent_type").orElse(AgentDefinitions.GENERAL));
        AgentDefinition definition = input.optionalText("model")
                .map(AgentTool::alias)
                .map(named::withModel)
                .orElse(named);
        String description = input.optionalText("description").orElse(definition.name());
        boolean inBackground = depth == 1 && input.flag("run_in_background", definition.background());
        return new Action(new Access.Delegation(definition.name(), true), () -> {
            SubagentRun run = subagents.newRun(
                    parent.get(), definition, new SubagentRun.Task(context.callId(), description, prompt, depth));
            return inBackground ? subagents.startInBackground(run) : run.runInForeground();
        });
    }

    /** The model may choose among Claude's sizes, but cannot send the conversation to a provider of its choice. */
    private static String alias(String model) {
        if (SCHEMA.at("/properties/model/enum")
                .valueStream()
                .noneMatch(alias -> alias.asString().equals(model))) {
            throw Input.invalid("model", "must be sonnet, opus, haiku or fable");
        }
        return model;
    }
}
