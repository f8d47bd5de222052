package dev.gyre.internal.permission;

import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionUpdate;
import java.util.List;

/**
 * What the rules say of a call.
 *
 * @param reason a sentence that names the part of the call and the rule, with its source, or the mode that decided
 * @param explicit whether a deny or ask rule or a protected path decided, which a hook's allow cannot override
 * @param readOnly whether the call is known to change nothing, the shell's folder included
 * @param suggestions for {@link Behavior#ASK}: what would allow it
 */
public record Verdict(
        Behavior behavior, String reason, boolean explicit, boolean readOnly, List<PermissionUpdate> suggestions) {}
