package dev.gyre.internal.permission;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.permission.Rule.Scope;
import dev.gyre.internal.permission.shell.Effects;
import dev.gyre.internal.permission.shell.Effects.Depth;
import dev.gyre.internal.permission.shell.Effects.Kind;
import dev.gyre.internal.permission.shell.Launch;
import dev.gyre.internal.permission.shell.Programs;
import dev.gyre.internal.permission.shell.Script;
import dev.gyre.internal.permission.shell.Script.Command;
import dev.gyre.internal.permission.shell.Script.Part;
import dev.gyre.internal.permission.shell.Script.Redirection;
import dev.gyre.internal.permission.shell.Word;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.tool.Access;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges one shell call, part by part. Every part, however it is wrapped, is held against the deny and ask rules, and
 * every part needs leave of its own: from a rule, from the mode, or by only reading inside the working folders.
 */
final class CommandJudge {
    private static final int MAX_NESTING = 16;
    private static final Set<String> STREAMS = Set.of("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr");

    private final Hearing hearing;
    private final RuleSet rules;
    private final Findings findings;
    private final Access.Command call;
    private final PathJudge paths;
    private final ShellFolders folders;

    /** Why no part needs leave of its own, or null if each does. */
    private @Nullable String blanket;

    /** Whether the user has accepted what cannot be seen in this call, or the sandbox confines it. */
    private boolean doubtsWaived;

    private boolean pathsMoved;

    CommandJudge(Hearing hearing, Access.Command call) {
        this.hearing = hearing;
        this.rules = hearing.rules();
        this.findings = hearing.findings();
        this.call = call;
        this.paths = new PathJudge(hearing);
        this.folders =
                new ShellFolders(call.folder(), hearing.book().workspace().home());
    }

    void judge() {
        String whole = call.command().strip();
        if (call.background()) {
            findings.changesSomething();
        }
        if (!hearing.planning()) {
            findBlanket(whole);
        }
        script(Script.parse(call.command()), true, 0);
        for (Rule rule : rules.restrictions(Scope.COMMAND)) {
            if (rule.command().spansCommands() && rule.command().matches(whole)) {
                findings.restrict(Findings.quote(whole), rule);
            }
        }
    }

    private void findBlanket(String whole) {
        Rule exact = grant(List.of(whole), true);
        Rule rule = exact == null ? rules.grantOf("Bash") : exact;
        boolean confined = call.sandboxed()
                && hearing.book()
                        .settings()
                        .merged()
                        .at("/sandbox/autoAllowBashIfSandboxed")
                        .booleanValue(true);
        doubtsWaived = exact != null || confined;
        if (rule != null || confined) {
            blanket = rule == null ? "It runs in the sandbox." : "The command is allowed by " + rule + ".";
            findings.allow(blanket);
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
                redirection(redirection, needsLeave && blanket == null);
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
        Standing standing =
                Programs.changesFolder(command.program()) ? changeFolder(command, nesting) : touchFiles(command);
        if (!safeVariables || command.words().isEmpty()) {
            findings.changesSomething();
        }
        if (needsLeave && blanket == null) {
            requireLeave(command, safeVariables ? standing : standing.atLeast(Standing.CHANGES));
        }
        pathsMoved |= Programs.movesPaths(command.baseName());
    }

    /** What a command needs in order to run, from the least to the most. */
    private enum Standing {
        FREE,
        READS_ELSEWHERE,
        CHANGES,
        NEEDS_EXACT_RULE;

        Standing atLeast(Standing other) {
            return compareTo(other) < 0 ? other : this;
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

    private Standing changeFolder(Command command, int nesting) {
        findings.changesSomething();
        Standing standing = Standing.FREE;
        for (Path folder : folders.change(command, command.gate() && nesting == 0)) {
            standing = paths.mayRead(Target.of(folder)) ? standing : Standing.READS_ELSEWHERE;
        }
        return folders.lost() ? Standing.READS_ELSEWHERE : standing;
    }

    private Standing touchFiles(Command command) {
        Standing standing = Standing.FREE;
        for (Path folder : folders.possible()) {
            Effects effects = Programs.effects(new Command(List.of(), expanded(command, folder), false), folder);
            Kind kind = effects.kind();
            if (kind == Kind.READ_ONLY && command.program().equals("git") && blanket == null) {
                kind = GitFolder.isInert(folder, hearing.book().settings()) ? kind : Kind.OPEN;
            }
            boolean readsFreely = true;
            for (Word word : effects.reads()) {
                readsFreely &= read(command, word, folder, effects);
            }
            boolean writesFreely = kind == Kind.READ_ONLY || (kind == Kind.EDIT && !hearing.planning());
            for (Word word : effects.writes()) {
                writesFreely &= write(command, word, folder, effects.depth());
            }
            if (kind != Kind.READ_ONLY) {
                findings.changesSomething();
            }
            standing = standing.atLeast(readsFreely ? Standing.FREE : Standing.READS_ELSEWHERE)
                    .atLeast(writesFreely ? Standing.FREE : Standing.CHANGES)
                    .atLeast(kind == Kind.SURPRISING ? Standing.NEEDS_EXACT_RULE : Standing.FREE);
        }
        return standing;
    }

    private List<Word> expanded(Command command, Path folder) {
        List<Word> words = new ArrayList<>(
                command.words().subList(0, Math.min(1, command.words().size())));
        words.addAll(folders.expand(command.arguments(), folder));
        return words;
    }

    /** Applies the restrictions to a file that a command reads, and says whether reading it is free. */
    private boolean read(Command command, Word word, Path folder, Effects effects) {
        if (effects.kind() == Kind.UNKNOWN) {
            mention(command, word, folder);
            return false;
        }
        if (!isKnown(word)) {
            if (!rules.restrictions(Scope.READ).isEmpty() || rules.isOn(RuleBook.BLOCK_READS)) {
                unknownFile(command.source());
            }
            return false;
        }
        if (STREAMS.contains(word.text())) {
            return true;
        }
        Target target = Target.of(folder.resolve(word.text()));
        String part = "Reading " + Findings.quote(word.text()) + " in " + Findings.quote(command.source());
        paths.restrictRead(part, target);
        if (effects.depth() == Depth.ALL && !call.sandboxed()) {
            paths.restrictBelow(part, target, Scope.READ);
        }
        boolean mayShowDenied = effects.depth() == Depth.TRACKED
                && blanket == null
                && paths.restrictionBelow(target, Scope.READ) != null;
        return paths.mayRead(target) && !mayShowDenied && !pathsMoved;
    }

    /** Any program could show a file that it is given, so a word that names a restricted one counts as reading it. */
    private void mention(Command command, Word word, Path folder) {
        if (word.isLiteral() && !rules.restrictions(Scope.READ).isEmpty()) {
            Path file = folder.resolve(word.text().startsWith("@") ? word.text().substring(1) : word.text());
            Rule rule =
                    Files.exists(file) ? PathJudge.restriction(rules.restrictions(Scope.READ), Target.of(file)) : null;
            if (rule != null) {
                findings.restrict(Findings.quote(word.text()) + " in " + Findings.quote(command.source()), rule);
            }
        }
    }

    /** Applies the restrictions to a file that a command changes, and says whether changing it is free. */
    private boolean write(Command command, Word word, Path folder, Depth depth) {
        if (!isKnown(word)) {
            unknownWrite(command.source());
            return false;
        }
        if (STREAMS.contains(word.text())) {
            return false;
        }
        Target target = Target.of(folder.resolve(word.text()));
        String part = "Changing " + Findings.quote(word.text()) + " in " + Findings.quote(command.source());
        paths.restrictWrite(part, target);
        if (depth == Depth.ALL) {
            paths.restrictWriteBelow(part, target);
        }
        return paths.isFreeToWrite(target) && !pathsMoved;
    }

    private void redirection(Redirection redirection, boolean needsLeave) {
        Word typed = redirection.target();
        if (typed.isLiteral() && STREAMS.contains(typed.text())) {
            return;
        }
        String source = (redirection.writes() ? "> " : "< ") + typed.source();
        String part = "The redirection " + Findings.quote(source);
        for (Path folder : folders.possible()) {
            for (Word word : folders.expand(List.of(typed), folder)) {
                boolean unsure = !isKnown(word) || (pathsMoved && needsLeave);
                if (unsure && (needsLeave || restrictsPaths())) {
                    unknownFile(source);
                }
                if (redirection.writes()) {
                    findings.changesSomething();
                }
                if (word.isLiteral()) {
                    open(Target.of(folder.resolve(word.text())), part, redirection.writes(), needsLeave);
                }
            }
        }
    }

    private void open(Target target, String part, boolean writes, boolean needsLeave) {
        if (writes && needsLeave) {
            paths.write(target, part);
        } else if (writes) {
            paths.restrictWrite(part, target);
        } else if (needsLeave) {
            paths.read(target);
        } else {
            paths.restrictRead(part, target);
        }
    }

    private boolean isKnown(Word word) {
        return word.isLiteral() && (!folders.lost() || word.text().startsWith("/"));
    }

    private void unknownWrite(String source) {
        if (blanket == null || restrictsPaths()) {
            unknownFile(source);
        }
    }

    private void unknownFile(String source) {
        doubt(Findings.quote(source) + " uses a file that is only known when it runs.");
    }

    private void obscure(String construct, boolean needsLeave) {
        findings.changesSomething();
        String reason = "The command has " + construct + ", so ";
        List<Rule> restrictions = rules.restrictions(Scope.COMMAND);
        if (!restrictions.isEmpty()) {
            findings.insist(
                    reason + "it cannot be checked against " + restrictions.getFirst() + ". Write it more plainly.");
        } else if ((needsLeave && blanket == null) || restrictsPaths()) {
            doubt(reason + "not all that it does can be seen.");
        }
    }

    private void doubt(String reason) {
        if (!doubtsWaived) {
            findings.needApproval(reason, List.of(PermissionUpdate.allow(CommandPattern.exactRule(call.command()))));
        }
    }

    private boolean restrictsPaths() {
        return !rules.restrictions(Scope.READ).isEmpty()
                || !rules.restrictions(Scope.EDIT).isEmpty()
                || rules.isOn(RuleBook.BLOCK_READS)
                || rules.isOn(RuleBook.BLOCK_WRITES);
    }

    private @Nullable Rule grant(Command command, boolean exact) {
        return grant(CommandForms.forGrants(command), exact);
    }

    private @Nullable Rule grant(List<String> forms, boolean exact) {
        for (Rule rule : rules.grants(Scope.COMMAND)) {
            for (String form : forms) {
                if ((!exact || rule.command().isExact()) && rule.command().matches(form)) {
                    return rule;
                }
            }
        }
        return null;
    }
}
