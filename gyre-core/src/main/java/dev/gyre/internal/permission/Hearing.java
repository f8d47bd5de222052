package dev.gyre.internal.permission;

import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that bears on one call, and what has been found so far.
 *
 * @param spilled tests for the real paths of this session's own saved output
 */
record Hearing(
        String tool, RuleBook book, RuleSet rules, PermissionMode mode, Predicate<Path> spilled, Findings findings) {

    boolean planning() {
        return mode == PermissionMode.PLAN;
    }

    void holdForPlan(String part) {
        findings.needApproval(part + " may change something, which plan mode does not approve.", List.of());
    }

    /** Settles a part that is not free by the allow rule that was found for it, or else asks and suggests one. */
    void settle(String part, @Nullable Rule grant, String suggestedRule) {
        if (grant != null) {
            findings.allow(part, grant);
        } else {
            findings.needApproval(
                    part + " is not covered by any allow rule.", List.of(PermissionUpdate.allow(suggestedRule)));
        }
    }
}
