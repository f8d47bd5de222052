package dev.gyre.internal.agent;

import dev.gyre.cost.Charge;
import dev.gyre.event.Event;
import dev.gyre.extension.Advice;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.extension.Subagent;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.loop.Outlet;
import dev.gyre.message.Block;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.permission.Decision;
import dev.gyre.permission.Denial;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.tool.ToolOutput;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ties a subagent to its conversation: its events go to its parent, its calls through the extensions, its cost on the bill. */
record SubagentLink(SubagentHost host, Outlet parent, String callId) implements Outlet, Extension {
    @Override
    public void emit(Event event) {
        if (event instanceof Event.Denied(Denial denial)) {
            host.journal().append(new Entry.SubagentDenied(denial));
        }
        if (!(event instanceof Event.Status)) {
            parent.emit(new Event.FromSubagent(callId, event));
        }
    }

    @Override
    public boolean wantsPartials() {
        return false;
    }

    @Override
    public void awaitReader() {
        parent.awaitReader();
    }

    @Override
    public Reply aroundRequest(ModelInfo model, ModelRequest request, Attempt attempt) throws ModelException {
        try {
            Reply reply = host.extensions().aroundRequest(model, request, attempt);
            bill(reply.charges());
            return reply;
        } catch (ModelException failure) {
            bill(failure.charges());
            throw failure;
        }
    }

    @Override
    public boolean watches(Block.ToolCall call) {
        return host.extensions().watches(call);
    }

    @Override
    public Advice beforeCall(Call call) {
        return host.extensions().beforeCall(call);
    }

    @Override
    public Optional<Decision> answer(PermissionRequest request) {
        return host.extensions().answer(request);
    }

    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        return host.extensions().aroundCall(call, work);
    }

    @Override
    public Optional<String> beforeStop(String answer, boolean again, @Nullable Subagent agent) {
        return host.extensions().beforeStop(answer, again, agent);
    }

    private void bill(List<Charge> charges) {
        if (!charges.isEmpty()) {
            host.journal().append(new Entry.Billed("subagents", charges));
        }
    }
}
