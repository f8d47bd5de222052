package dev.gyre.internal.agent;

import static java.util.Objects.requireNonNull;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.event.Event;
import dev.gyre.extension.Subagent;
import dev.gyre.internal.journal.Ending;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.loop.Loop;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.ToolNames;
import dev.gyre.internal.tool.plan.PlanTools;
import dev.gyre.message.Message;
import dev.gyre.session.InMemorySessionStore;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolOutput;
import dev.gyre.workspace.Workspace;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One subagent at work: the same loop as the main agent's, on a journal of its own that is kept in memory. What it spends
 * and what it is refused go to the session's journal as they happen.
 */
final class SubagentRun {
    private final Subagents subagents;
    private final SubagentHost host;
    private final Scope parent;
    private final AgentDefinition definition;
    private final Task task;
    private final Subagent name;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<ToolOutput> report = new CompletableFuture<>();
    private volatile @Nullable Scope scope;

    /** What the subagent is asked, by which call, and how far below the main agent it is. */
    record Task(String callId, String description, String prompt, int depth) {}

    SubagentRun(Subagents subagents, SubagentHost host, Scope parent, AgentDefinition definition, Task task) {
        this.subagents = subagents;
        this.host = host;
        this.parent = parent;
        this.definition = definition;
        this.task = task;
        this.name = new Subagent("agent-" + Ids.next().substring(28), definition.name());
    }

    /** Only the main agent talks to the user, and a subagent that may delegate gets an Agent tool of its own. */
    static boolean mayHave(String tool) {
        return !PlanTools.INTERACTIVE.contains(tool) && !tool.equals(ToolNames.AGENT);
    }

    String id() {
        return name.id();
    }

    /** The loop gets a thread of its own even here, since a tool's thread may be interrupted at any point. */
    ToolOutput runInForeground() {
        startInBackground(output -> {});
        try {
            return report.get();
        } catch (InterruptedException e) {
            stop();
            return awaitEnd();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    void startInBackground(Consumer<ToolOutput> onReport) {
        Cancellation.Registration share = host.budget().share();
        Thread.ofVirtual().name("gyre-subagent").start(() -> {
            ToolOutput output = ToolOutput.error("The subagent failed.");
            try (share;
                    Cancellation.Registration ignored = parent.cancellation().onCancel(this::stop)) {
                parent.outlet()
                        .emit(new Event.TaskStarted(id(), task.callId(), Event.TaskKind.SUBAGENT, task.description()));
                output = play();
                String status = cancellation.isCancelled() ? "stopped" : output.isError() ? "failed" : "completed";
                parent.outlet()
                        .emit(new Event.TaskEnded(id(), task.callId(), status, null, Texts.brief(output.text(), 200)));
            } finally {
                deliver(output, onReport);
            }
        });
    }

    void stop() {
        cancellation.cancel();
    }

    ToolOutput awaitEnd() {
        return report.join();
    }

    private void deliver(ToolOutput output, Consumer<ToolOutput> onReport) {
        try {
            onReport.accept(output);
        } finally {
            report.complete(output);
        }
    }

    private ToolOutput play() {
        Workspace workspace = parent.toolbox().workspace();
        try (Journal journal =
                new Journal(new InMemorySessionStore(), host.journal().sessionId(), workspace, Journal.Sync.NEVER)) {
            Scope opened = open(journal);
            journal.append(new Entry.TurnStarted(id(), workspace.clock().instant(), null));
            journal.append(new Entry.Appended(Message.user(task.prompt())));
            Ending ending = new Loop(opened, null).run();
            String prose = journal.conversation().turn().prose();
            return ending.equals(Ending.COMPLETED)
                    ? ToolOutput.of(prose.isBlank() ? "The subagent finished without a report." : prose)
                    : ToolOutput.error(("The subagent did not finish. " + ending.error() + "\n" + prose).strip());
        } catch (RuntimeException failure) {
            return ToolOutput.error("The subagent failed. " + Texts.describe(failure));
        }
    }

    private Scope open(Journal journal) {
        Permissions permissions = parent.permissions().forSubagent(definition.permissionMode(), definition.deny());
        Tool delegation = new AgentTool(subagents, () -> requireNonNull(scope), task.depth() + 1);
        SubagentLink link = new SubagentLink(host, parent.outlet(), task.callId());
        journal.reportTo(link::emit);
        Agent agent = new Agent(journal, permissions, link, link, cancellation, definition.maxTurns(), name);
        scope = host.openScope(agent, definition, parent, () -> toolsUnder(permissions, delegation));
        return scope;
    }

    private List<Tool> toolsUnder(Permissions permissions, Tool delegation) {
        List<Tool> tools = host.availableTools();
        if (parent.agent() != null) {
            tools.removeIf(tool -> !parent.toolbox().offers(tool.spec().name())); // delegating gains a subagent nothing
        }
        tools.removeIf(tool -> !mayHave(tool.spec().name()));
        if (task.depth() < AgentTool.MAX_DEPTH) {
            tools.add(delegation);
        }
        tools.removeIf(tool -> !definition.has(tool.spec().name())
                || permissions.hides(tool.spec().name()));
        return tools;
    }
}
