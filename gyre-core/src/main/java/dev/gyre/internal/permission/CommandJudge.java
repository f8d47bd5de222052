package dev.gyre.internal.permission;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.permission.Rule.Scope;
import dev.gyre.internal.permission.shell.Launch;
import dev.gyre.internal.permission.shell.Programs;
import dev.gyre.internal.permission.shell.Script;
import dev.gyre.internal.permission.shell.Script.Command;
import dev.gyre.internal.permission.shell.Script.Part;
import dev.gyre.internal.permission.shell.Script.Redirection;
import dev.gyre.tool.Access;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges one shell call, part by part. Every part, however it is wrapped, is held against the deny and ask rules, and
 * every part needs leave of its own: from a rule, from the mode, or by only reading inside the working folders.
 */
final class CommandJudge {
    private static final int MAX_NESTING = 16;

    private final Hearing hearing;
    private final RuleSet rules;
    private final Findings findings;
    private final Access.Command call;
    private final BlanketLeave blanket;
    private final CommandFiles files;

    CommandJudge(Hearing hearing, Access.Command call) {
        this.hearing = hearing;
        this.rules = hearing.rules();
        this.findings = hearing.findings();
        this.call = call;
        this.blanket = new BlanketLeave(hearing, call);
        this.files = new CommandFiles(hearing, call, blanket);
    }

    void judge() {
        String whole = call.command().strip();
        if (call.background()) {
            findings.changesSomething();
        }
        blanket.record();
        script(Script.parse(call.command()), true, 0);
        for (Rule rule : rules.restrictions(Scope.COMMAND)) {
            if (rule.command().spansCommands() && rule.command().matches(whole)) {
                findings.restrict(Findings.quote(whole), rule);
            }
        }
    }

    /** Judges a script. Inside a wrapper that has leave, such as {@code sudo}, only the restrictions still count. */
    private void script(Script script, boolean needsLeave, int nesting) {
        if (script.obscurity() != null || nesting > MAX_NESTING) {
            obscure(requireNonNullElse(script.obscurity(), "too many wrappers"), needsLeave);
        }
        for (Part part : nesting > MAX_NESTING ? List.<Part>of() : script.parts()) {
            if (part instanceof Command command) {
                command(command, needsLeave, nesting);
            } else if (part instanceof Redirection redirection) {
                files.redirection(redirection, needsLeave && !blanket.isGiven());
            }
        }
    }

    private void command(Command command, boolean needsLeave, int nesting) {
        restrict(command);
        Launch launch = Launch.of(command);
        boolean safeVariables = Programs.hasSafeAssignments(command);
        if (launch.transparent() && safeVariables) {
            script(launch.inner(), needsLeave && (hearing.planning() || grant(command, false) == null), nesting + 1);
            return;
        }
        if (launch.inner().obscurity() != null) {
            // A rule for "watch *" is leave for whatever watch runs, but one for "test *" is none for hidden code.
            obscure(launch.inner().obscurity(), needsLeave && !Launch.runsOthers(command));
        }
        script(new Script(launch.inner().parts(), null), false, nesting + 1);
        Standing standing = Programs.changesFolder(command.program())
                ? files.changeFolder(command, nesting)
                : files.touchFiles(command);
        if (!safeVariables || command.words().isEmpty()) {
            findings.changesSomething();
        }
        if (needsLeave && !blanket.isGiven()) {
            requireLeave(command, safeVariables ? standing : standing.atLeast(Standing.CHANGES));
        }
    }

    private void requireLeave(Command command, Standing standing) {
        String part = Findings.quote(command.source());
        if (standing == Standing.FREE) {
            findings.allow(
                    part + " needs no approval in the mode " + hearing.mode().id() + ".");
        } else if (hearing.planning() && standing != Standing.READS_ELSEWHERE) {
            hearing.holdForPlan(part);
        } else {
            hearing.settle(
                    part, grant(command, standing == Standing.NEEDS_EXACT_RULE), CommandForms.suggestedRule(command));
        }
    }

    private void restrict(Command command) {
        List<Rule> restrictions = rules.restrictions(Scope.COMMAND);
        if (restrictions.isEmpty()) {
            return;
        }
        String[] forms = CommandForms.forRestrictions(command).toArray(new String[0]);
        List<String> starts = CommandForms.knownStarts(command);
        for (Rule rule : restrictions) {
            for (String form : forms) {
                if (rule.command().matches(form)) {
                    findings.restrict(Findings.quote(command.source()), rule);
                    return;
                }
            }
            for (String start : starts) {
                if (rule.command().mayMatch(start)) {
                    findings.insist(Findings.quote(command.source()) + " may expand to a command under " + rule + ".");
                }
            }
        }
    }

    private void obscure(String construct, boolean needsLeave) {
        findings.changesSomething();
        String reason = "The command has " + construct + ", so ";
        List<Rule> restrictions = rules.restrictions(Scope.COMMAND);
        if (!restrictions.isEmpty()) {
            findings.insist(
                    reason + "it cannot be checked against " + restrictions.getFirst() + ". Write it more plainly.");
        } else if ((needsLeave && !blanket.isGiven()) || rules.restrictsPaths()) {
            blanket.doubt(reason + "not all that it does can be seen.");
        }
    }

    private @Nullable Rule grant(Command command, boolean exact) {
        return rules.grantOfCommand(CommandForms.forGrants(command), exact);
    }
}
