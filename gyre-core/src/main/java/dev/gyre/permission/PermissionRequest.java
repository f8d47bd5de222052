package dev.gyre.permission;

import dev.gyre.message.Block;
import dev.gyre.tool.Access;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that needs consent.
 *
 * @param reason why it is asked about
 * @param preview a unified diff of what it would change, or empty
 * @param suggestions what would spare this question in future
 * @param agentId the subagent that made the call, if one did
 */
public record PermissionRequest(
        Block.ToolCall call,
        Access access,
        String reason,
        String preview,
        List<PermissionUpdate> suggestions,
        @Nullable String agentId) {}
