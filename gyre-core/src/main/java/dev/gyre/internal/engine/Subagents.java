package dev.gyre.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.error.GyreException;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.agent.AgentDefinitions;
import dev.gyre.internal.support.Json;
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
import tools.jackson.databind.node.ObjectNode;

/** Offers the Agent tool, and looks after the subagents that run in the background. None outlives its turn. */
final class Subagents implements Extension {
    /** The tools that the main agent has in coordinator mode. */
    static final Set<String> DELEGATION_TOOLS = Set.of(AgentTool.NAME, "TaskStop");

    private static final int MAX_IN_BACKGROUND = 32;

    private final Session session;
    private final Map<String, AgentDefinition> definitions;
    private final List<Tool> tools;
    private final Map<String, SubagentRun> background = new ConcurrentHashMap<>();
    /** Has a permit for each report that the model has not been given. */
    private final Semaphore reports = new Semaphore(0);

    Subagents(Session session, ExtensionContext context) {
        this.session = session;
        this.definitions = AgentDefinitions.load(context);
        session.options().agents.forEach(agent -> definitions.put(agent.name(), agent));
        this.tools = List.of(new AgentTool(session, this, () -> session.turn().scope(), 1));
        if (session.options().modelName == null && session.options().model == null) {
            mainAgent().map(AgentDefinition::model).ifPresent(session.models()::choose);
        }
    }

    Collection<AgentDefinition> definitions() {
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
    Optional<AgentDefinition> mainAgent() {
        return Optional.ofNullable(session.options().mainAgent).map(this::definition);
    }

    @Override
    public List<Tool> tools() {
        return tools;
    }

    @Override
    public Optional<String> instructions() {
        if (!session.options().coordinator) {
            return Optional.empty();
        }
        String workerTools = ToolChoice.available(session).stream()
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

    boolean anyInBackground() {
        return !background.isEmpty();
    }

    ToolOutput startInBackground(SubagentRun run) {
        if (background.size() >= MAX_IN_BACKGROUND) {
            throw new ToolException(
                    MAX_IN_BACKGROUND + " subagents are running already. End your reply to wait for them.");
        }
        background.put(run.id(), run);
        run.startInBackground(report -> {
            session.mailbox().tell("Subagent " + run.id() + " has ended. Its report:\n" + report.text());
            reports.release();
            background.remove(run.id());
        });
        return ToolOutput.of(
                "Subagent " + run.id() + " has started. You will get its report; to wait for it, end your reply.");
    }

    boolean stop(String id) {
        SubagentRun run = background.get(id);
        if (run != null) {
            run.stop();
        }
        return run != null;
    }

    /** Marks the reports so far as given to the model. Call it before the notes are stored. */
    void reportsDelivered() {
        reports.drainPermits();
    }

    /** Returns whether there is a new report, waiting for one while any subagent runs. */
    boolean awaitReport(BooleanSupplier otherInput) throws InterruptedException {
        while (!background.isEmpty() && !otherInput.getAsBoolean()) {
            if (reports.tryAcquire(100, TimeUnit.MILLISECONDS)) {
                return true;
            }
        }
        return reports.drainPermits() > 0;
    }
}
