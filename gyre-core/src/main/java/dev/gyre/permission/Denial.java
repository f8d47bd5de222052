package dev.gyre.permission;

import dev.gyre.message.Block;
import java.util.List;

/**
 * A call that was refused.
 *
 * @param suggestions what would have allowed it; empty if a deny rule or a person refused it
 */
public record Denial(Block.ToolCall call, String reason, List<PermissionUpdate> suggestions) {}
