package dev.gyre.internal.loop;

import dev.gyre.internal.support.Ids;
import dev.gyre.message.Block;
import dev.gyre.tool.ToolOutput;
import tools.jackson.databind.node.ObjectNode;

/** A call that the user made, not the model, as with {@code @path}. It asks nobody, and is not journalled. */
public final class DirectCall {
    private DirectCall() {}

    /** Runs a tool if the rules and hooks allow that with no question. Otherwise the output says why not. */
    public static ToolOutput ifAllowed(Scope scope, String tool, ObjectNode input) {
        return run(scope, tool, input, false);
    }

    /** Runs a tool that the user has explicitly asked for, unless a deny rule or a hook forbids it. */
    public static ToolOutput unlessDenied(Scope scope, String tool, ObjectNode input) {
        return run(scope, tool, input, true);
    }

    private static ToolOutput run(Scope scope, String tool, ObjectNode input, boolean consented) {
        Block.ToolCall call = new Block.ToolCall("direct_" + Ids.next(), tool, input);
        return switch (new Gate(scope).clearUnasked(call, consented)) {
            case Gate.Cleared(Plan plan) -> RunningCall.start(plan, scope).await();
            case Gate.Refused refused -> refused.output();
            case Gate.Deferred deferred -> OpenCalls.NOT_STARTED;
        };
    }
}
