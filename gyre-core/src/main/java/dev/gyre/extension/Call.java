package dev.gyre.extension;

import dev.gyre.message.Block;
import dev.gyre.tool.Access;
import dev.gyre.tool.ToolContext;
import org.jspecify.annotations.Nullable;

/**
 * A call on its way to being run.
 *
 * @param toolCall with the input that will be used
 * @param readOnly whether it is known to change nothing
 * @param context of the agent that made the call
 * @param agent the subagent that made it, or null for the main one
 */
public record Call(
        Block.ToolCall toolCall,
        Access access,
        boolean readOnly,
        ToolContext context,
        @Nullable Subagent agent) {}
