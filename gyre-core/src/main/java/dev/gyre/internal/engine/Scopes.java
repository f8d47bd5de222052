package dev.gyre.internal.engine;

import dev.gyre.extension.Extension;
import dev.gyre.extension.Subagent;
import dev.gyre.internal.compaction.Compactor;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.loop.Inbox;
import dev.gyre.internal.loop.Outlet;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.request.RequestPolicy;
import dev.gyre.internal.request.Requester;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.model.Model;
import org.jspecify.annotations.Nullable;

/** Puts together what the loop works with. */
final class Scopes {
    private Scopes() {}

    static Scope ofMainAgent(Session session, Model model, AgentTools tools, Inbox inbox, Cancellation cancellation) {
        Agent main = new Agent(
                session.journal(),
                session.permissions(),
                session.events(),
                session.extensions(),
                session.options().maxTurns,
                null);
        return of(session, main, model, tools, inbox, cancellation);
    }

    /** What differs between the main agent and a subagent. */
    record Agent(
            Journal journal,
            Permissions permissions,
            Outlet outlet,
            Extension extensions,
            int maxTurns,
            @Nullable Subagent name) {}

    static Scope of(
            Session session, Agent agent, Model model, AgentTools tools, Inbox inbox, Cancellation cancellation) {
        RequestPolicy policy = session.models().policy(model, ToolChoice.allowsWebSearch(session, agent.permissions()));
        Requester requester =
                new Requester(policy, agent.journal(), agent.extensions(), agent.outlet()::emit, cancellation);
        Compactor compactor = new Compactor(new Compactor.Setup(
                agent.journal(),
                requester,
                session.outputs(),
                agent.extensions(),
                agent.outlet()::emit,
                cancellation,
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
                cancellation,
                agent.maxTurns(),
                agent.name());
    }
}
