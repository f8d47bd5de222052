package dev.gyre.internal.permission;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.permission.Rule.Scope;
import dev.gyre.internal.permission.shell.InnerScript;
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
 * every part needs a grant of its own: from a rule, from the mode, or by only reading inside the working folders.
 */
final class CommandJudge {
    private static final int MAX_NESTING = 16;

    private final Hearing hearing;
    private final RuleSet rules;
    private final Findings findings;
    private final Access.Command call;
    private final BlanketGrant blanket;
    private final CommandFiles files;

    CommandJudge(Hearing hearing, Access.Command call) {
        this.hearing = hearing;
        this.rules = hearing.rules();
        this.findings = hearing.findings();
        this.call = call;
        this.blanket = new BlanketGrant(hearing, call);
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

    /** Judges a script. Inside a wrapper that needs a grant itself, such as {@code sudo}, only the restrictions still count. */
    private void script(Script script, boolean needsGrant, int nesting) {
        if (script.obscurity() != null || nesting > MAX_NESTING) {
            obscure(requireNonNullElse(script.obscurity(), "too many wrappers"), needsGrant);
        }
        for (Part part : nesting > MAX_NESTING ? List.<Part>of() : script.parts()) {
            if (part instanceof Command command) {
                command(command, needsGrant, nesting);
            } else if (part instanceof Redirection redirection) {
                files.redirection(redirection, needsGrant && !blanket.isGiven());
            }
        }
    }

    private void command(Command command, boolean needsGrant, int nesting) {
        restrict(command);
        InnerScript inner = InnerScript.of(command);
        boolean safeVariables = Programs.hasSafeAssignments(command);
        if (inner.transparent() && safeVariables) {
            script(inner.script(), needsGrant && (hearing.planning() || grant(command, false) == null), nesting + 1);
            return;
        }
        if (inner.script().obscurity() != null) {
            // A rule for "watch *" covers whatever watch runs, but a rule for "test *" does not cover hidden code.
            obscure(inner.script().obscurity(), needsGrant && !InnerScript.runsOthers(command));
        }
        script(new Script(inner.script().parts(), null), false, nesting + 1);
        Requirement requirement = Programs.changesFolder(command.program())
                ? files.changeFolder(command, nesting)
                : files.touchFiles(command);
        if (!safeVariables || command.words().isEmpty()) {
            findings.changesSomething();
        }
        if (needsGrant && !blanket.isGiven()) {
            requireGrant(command, safeVariables ? requirement : requirement.atLeast(Requirement.CHANGES));
        }
    }

    private void requireGrant(Command command, Requirement requirement) {
        String part = Findings.quote(command.source());
        if (requirement == Requirement.FREE) {
            findings.allow(
                    part + " needs no approval in the mode " + hearing.mode().id() + ".");
        } else if (hearing.planning() && requirement != Requirement.READS_ELSEWHERE) {
            hearing.holdForPlan(part);
        } else {
            hearing.settle(
                    part,
                    grant(command, requirement == Requirement.NEEDS_EXACT_RULE),
                    CommandForms.suggestedRule(command));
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

    private void obscure(String construct, boolean needsGrant) {
        findings.changesSomething();
        String reason = "The command has " + construct + ", so ";
        List<Rule> restrictions = rules.restrictions(Scope.COMMAND);
        if (!restrictions.isEmpty()) {
            findings.insist(
                    reason + "it cannot be checked against " + restrictions.getFirst() + ". Write it more plainly.");
        } else if ((needsGrant && !blanket.isGiven()) || rules.restrictsPaths()) {
            blanket.doubt(reason + "not all that it does can be seen.");
        }
    }

    private @Nullable Rule grant(Command command, boolean exact) {
        return rules.grantOfCommand(CommandForms.forGrants(command), exact);
    }
}
