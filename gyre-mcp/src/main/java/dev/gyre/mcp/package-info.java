/** Gives conversations the tools, resources and prompts of MCP servers. Start with {@link dev.gyre.mcp.Mcp}. */
@NullMarked
package dev.gyre.mcp;

import org.jspecify.annotations.NullMarked;
