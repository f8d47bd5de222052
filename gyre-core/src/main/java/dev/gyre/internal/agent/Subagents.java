package dev.gyre.internal.agent;

import static java.util.stream.Collectors.joining;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.error.GyreException;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.tool.ToolNames;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Offers the Agent tool, and looks after the subagents that run in the background. None outlives its turn. */
public final class Subagents implements Extension {
    /** The tools that the main agent has in coordinator mode. */
    public static final Set<String> DELEGATION_TOOLS = Set.of(ToolNames.AGENT, "TaskStop");

    private static final int MAX_IN_BACKGROUND = 32;

    /**
     * What the caller has asked for.
     *
     * @param agents replace the definitions of the same names
     * @param mainAgent names the definition that the main agent runs as
     * @param coordinator whether the main agent only delegates
     */
    public record Options(
            List<AgentDefinition> agents, @Nullable String mainAgent, boolean coordinator) {}

    private final ExtensionContext context;
    private final SubagentHost host;
    private final Options options;
    private final Map<String, AgentDefinition> definitions;
    private final List<Tool> tools;
    private final Map<String, SubagentRun> background = new ConcurrentHashMap<>();
    /** Has a permit for each report that the model has not been given. */
    private final Semaphore reports = new Semaphore(0);

    public Subagents(ExtensionContext context, SubagentHost host, Options options) {
        this.context = context;
        this.host = host;
        this.options = options;
        this.definitions = AgentDefinitions.load(context);
        options.agents().forEach(agent -> definitions.put(agent.name(), agent));
        this.tools = List.of(new AgentTool(this, host::mainScope, 1));
    }

    public Collection<AgentDefinition> definitions() {
        return definitions.values();
    }

    AgentDefinition definition(String name) {
        AgentDefinition definition = definitions.get(name);
        if (definition == null) {
            throw new GyreException("There is no agent named " + name + ". The agents are: "
                    + String.join(", ", definitions.keySet()) + ".");
        }
        return definition;
    }

    /** Returns the definition that the main agent runs as, if the caller has named one. */
    public Optional<AgentDefinition> mainAgent() {
        return Optional.ofNullable(options.mainAgent()).map(this::definition);
    }

    @Override
    public List<Tool> tools() {
        return tools;
    }

    @Override
    public Optional<String> instructions() {
        if (!options.coordinator()) {
            return Optional.empty();
        }
        String workerTools = host.availableTools().stream()
                .map(tool -> tool.spec().name())
                .filter(SubagentRun::mayHave)
                .collect(joining(", "));
        return Optional.of(
                "You coordinate, and cannot read or change anything yourself. Split the task, brief a subagent for each part with the Agent"
                        + " tool, run independent parts at once, and put their reports together. Subagents can use: "
                        + workerTools + ".");
    }

    @Override
    public void describe(ObjectNode details) {
        details.set("agents", Json.strings(definitions.keySet()));
    }

    /** TaskStop belongs to the shell, which knows only its own jobs. */
    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        boolean stopped = call.toolCall().name().equals("TaskStop")
                && stop(call.toolCall().input().path("task_id").asString(""));
        return stopped ? ToolOutput.of("The subagent was stopped.") : work.get();
    }

    @Override
    public void turnEnding() {
        List<SubagentRun> left = List.copyOf(background.values());
        left.forEach(SubagentRun::stop);
        left.forEach(SubagentRun::awaitEnd);
        reports.drainPermits();
    }

    public boolean anyInBackground() {
        return !background.isEmpty();
    }

    SubagentRun newRun(Scope parent, AgentDefinition definition, SubagentRun.Task task) {
        return new SubagentRun(this, host, parent, definition, task);
    }

    ToolOutput startInBackground(SubagentRun run) {
        if (background.size() >= MAX_IN_BACKGROUND) {
            throw new ToolException(
                    MAX_IN_BACKGROUND + " subagents are running already. End your reply to wait for them.");
        }
        background.put(run.id(), run);
        run.startInBackground(report -> {
            context.tell("Subagent " + run.id() + " has ended. Its report:\n" + report.text());
            reports.release();
            background.remove(run.id());
        });
        return ToolOutput.of(
                "Subagent " + run.id() + " has started. You will get its report; to wait for it, end your reply.");
    }

    public boolean stop(String id) {
        SubagentRun run = background.get(id);
        if (run != null) {
            run.stop();
        }
        return run != null;
    }

    /** Marks the reports so far as given to the model. Call it before the notes are stored. */
    public void reportsDelivered() {
        reports.drainPermits();
    }

    /** Returns whether there is a new report, waiting for one while any subagent runs. */
    public boolean awaitReport(BooleanSupplier otherInput) throws InterruptedException {
        while (!background.isEmpty() && !otherInput.getAsBoolean()) {
            if (reports.tryAcquire(100, TimeUnit.MILLISECONDS)) {
                return true;
            }
        }
        return reports.drainPermits() > 0;
    }
}
