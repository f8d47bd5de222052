package dev.gyre.internal.engine;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.extension.Extension;
import dev.gyre.internal.agent.Agent;
import dev.gyre.internal.agent.SubagentHost;
import dev.gyre.internal.compaction.Compactor;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.loop.Inbox;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.prompt.PrefixKeeper;
import dev.gyre.internal.request.Budget;
import dev.gyre.internal.request.RequestPolicy;
import dev.gyre.internal.request.Requester;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.model.Model;
import dev.gyre.model.ModelInfo;
import dev.gyre.tool.Tool;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Puts together what the loop works with, for the main agent and for its subagents. */
record Scopes(Session session) implements SubagentHost {
    Scope ofMainAgent(Model model, AgentTools tools, Inbox inbox, Cancellation cancellation) {
        Agent main = new Agent(
                session.journal(),
                session.permissions(),
                session.events(),
                session.extensions(),
                cancellation,
                session.options().maxTurns,
                null);
        return scopeOf(main, model, tools, inbox);
    }

    @Override
    public Scope openScope(Agent agent, AgentDefinition definition, Scope parent, Supplier<List<Tool>> offered) {
        Model model = definition.model() == null
                ? parent.requester().current()
                : session.models().named(definition.model());
        AgentTools tools = new AgentTools(session, offered);
        PrefixKeeper prefix = new PrefixKeeper(
                agent.journal(), () -> List.of(definition.prompt()), true, session.prompts()::projectContext);
        return scopeOf(agent, model, tools, new SubagentInbox(parent.inbox(), prefix, tools, model.info()));
    }

    @Override
    public Journal journal() {
        return session.journal();
    }

    @Override
    public Extension extensions() {
        return session.extensions();
    }

    @Override
    public Budget budget() {
        return session.models().budget();
    }

    @Override
    public List<Tool> availableTools() {
        return ToolChoice.available(session);
    }

    @Override
    public Scope mainScope() {
        return session.turn().scope();
    }

    private Scope scopeOf(Agent agent, Model model, AgentTools tools, Inbox inbox) {
        RequestPolicy policy = session.models().policy(model, ToolChoice.allowsWebSearch(session, agent.permissions()));
        Requester requester =
                new Requester(policy, agent.journal(), agent.extensions(), agent.outlet()::emit, agent.cancellation());
        Compactor compactor = new Compactor(new Compactor.Setup(
                agent.journal(),
                requester,
                session.outputs(),
                agent.extensions(),
                agent.outlet()::emit,
                agent.cancellation(),
                session.settings().merged(),
                session.workspace().clock(),
                session.options().contextLayers));
        return new Scope(
                agent.journal(),
                requester,
                compactor,
                tools,
                agent.permissions(),
                session.options().permissionCallback,
                agent.extensions(),
                inbox,
                agent.outlet(),
                agent.cancellation(),
                agent.maxTurns(),
                agent.name());
    }

    /** A subagent gets no prompts or notes. Only its tools can change, and it stops when its parent is told to. */
    private record SubagentInbox(Inbox parent, PrefixKeeper prefix, AgentTools tools, ModelInfo model)
            implements Inbox {
        @Override
        public void deliver() {
            prefix.update(tools.refresh(), model.defersTools());
        }

        @Override
        public boolean awaitInput() {
            return false;
        }

        @Override
        public Optional<String> stopReason() {
            return parent.stopReason();
        }
    }
}
