package dev.gyre.internal.permission;

import dev.gyre.permission.PermissionUpdate;
import dev.gyre.tool.Access;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Permission for a shell call as a whole, so that its parts need none of their own. It comes from a rule for all of
 * Bash, from a rule that spells out the whole call, or from the sandbox. In plan mode there is none.
 */
final class BlanketGrant {
    private final Findings findings;
    private final String command;
    private final @Nullable Rule rule;
    private final boolean confined;
    private final boolean spelledOut;

    BlanketGrant(Hearing hearing, Access.Command call) {
        this.findings = hearing.findings();
        this.command = call.command().strip();
        Rule exact = hearing.rules().grantOfCommand(List.of(command), true);
        Rule any = exact == null ? hearing.rules().grantOf("Bash") : exact;
        this.rule = hearing.planning() ? null : any;
        this.spelledOut = exact != null && !hearing.planning();
        this.confined = call.sandboxed()
                && !hearing.planning()
                && hearing.book()
                        .settings()
                        .merged()
                        .at("/sandbox/autoAllowBashIfSandboxed")
                        .booleanValue(true);
    }

    boolean isGiven() {
        return rule != null || confined;
    }

    /** Adds the grant, if there is one, to the findings. */
    void record() {
        if (rule != null) {
            findings.allow("The command", rule);
        } else if (confined) {
            findings.allow("The command runs in the sandbox.");
        }
    }

    /** Asks about what cannot be seen in the call, unless the user has accepted this very call or it is confined. */
    void doubt(String reason) {
        if (!spelledOut && !confined) {
            findings.needApproval(reason, List.of(PermissionUpdate.allow(CommandPattern.exactRule(command))));
        }
    }
}
