package dev.gyre.internal.mcp.offer;

import dev.gyre.internal.mcp.config.Limits;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import java.time.Duration;
import tools.jackson.databind.node.ObjectNode;

/** A tool that a server carries out. Its access is unknown, since a server's own hints cannot be trusted. */
record ServerTool(ToolSpec spec, Server server, Work work) implements Tool {

    /** Carries out a call. */
    @FunctionalInterface
    interface Work {
        ToolOutput run(ObjectNode input, ToolContext context) throws InterruptedException;
    }

    @Override
    public Action prepare(ObjectNode input, ToolContext context) {
        return new Action(Access.UNKNOWN, () -> work.run(input, context));
    }

    @Override
    public int maxResultSizeChars() {
        return server.connection().limits().resultChars();
    }

    @Override
    public Duration timeout() {
        return Limits.LONGEST_CALL;
    }

    ServerTool deferred() {
        return new ServerTool(new ToolSpec(spec.name(), spec.description(), spec.inputSchema(), true), server, work);
    }
}
