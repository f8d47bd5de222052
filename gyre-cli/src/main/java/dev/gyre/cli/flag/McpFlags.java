package dev.gyre.cli.flag;

import dev.gyre.cli.io.Invocation;
import dev.gyre.mcp.Mcp;

/** Turns flags into MCP servers. A front end adds its way of asking the user, and installs the result. */
public final class McpFlags {
    private McpFlags() {}

    public static Mcp.Builder builder(Flags flags, Invocation invocation) {
        Mcp.Builder mcp = Mcp.builder().strict(flags.has(Flag.STRICT_MCP_CONFIG));
        for (String config : flags.all(Flag.MCP_CONFIG)) {
            if (config.strip().startsWith("{")) {
                mcp.config(config);
            } else if (!config.isEmpty()) {
                mcp.config(invocation.folder().resolve(config));
            }
        }
        return mcp;
    }
}
