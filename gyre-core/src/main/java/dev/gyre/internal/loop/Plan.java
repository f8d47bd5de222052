package dev.gyre.internal.loop;

import dev.gyre.extension.Call;
import dev.gyre.extension.Subagent;
import dev.gyre.internal.permission.Verdict;
import dev.gyre.message.Block;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import org.jspecify.annotations.Nullable;

/**
 * A call that its tool has prepared and the rules have judged.
 *
 * @param note to add to its result, or empty
 */
record Plan(Tool tool, Block.ToolCall toolCall, ToolContext context, Action action, Verdict verdict, String note) {
    /** What a call may run beside. */
    enum Lane {
        READ,
        DELEGATION,
        ALONE
    }

    Lane lane() {
        if (action.access() instanceof Access.Delegation delegation) {
            return delegation.parallel() ? Lane.DELEGATION : Lane.ALONE;
        }
        return verdict.readOnly() && !(action.access() instanceof Access.Interaction) ? Lane.READ : Lane.ALONE;
    }

    Call call(@Nullable Subagent agent) {
        return new Call(toolCall, action.access(), lane() == Lane.READ, context, agent);
    }

    Plan withNote(String text) {
        return new Plan(tool, toolCall, context, action, verdict, text);
    }
}
