package dev.gyre.internal.permission;

import dev.gyre.internal.permission.Rule.Scope;
import dev.gyre.internal.permission.shell.Effects;
import dev.gyre.internal.permission.shell.Effects.Depth;
import dev.gyre.internal.permission.shell.Effects.Kind;
import dev.gyre.internal.permission.shell.Programs;
import dev.gyre.internal.permission.shell.Script.Command;
import dev.gyre.internal.permission.shell.Script.Redirection;
import dev.gyre.internal.permission.shell.Word;
import dev.gyre.tool.Access;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Judges the files and folders that the parts of one shell call touch. It is given the parts in their order. */
final class CommandFiles {
    private static final Set<String> STREAMS = Set.of("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr");

    private final Hearing hearing;
    private final RuleSet rules;
    private final Findings findings;
    private final Access.Command call;
    private final BlanketGrant blanket;
    private final PathJudge paths;
    private final ShellFolders folders;

    /** Whether an earlier part may change what the disk, as it is now, says about a later one. */
    private boolean pathsMoved;

    private boolean wroteGitHead;

    CommandFiles(Hearing hearing, Access.Command call, BlanketGrant blanket) {
        this.hearing = hearing;
        this.rules = hearing.rules();
        this.findings = hearing.findings();
        this.call = call;
        this.blanket = blanket;
        this.paths = new PathJudge(hearing);
        this.folders =
                new ShellFolders(call.folder(), hearing.book().workspace().home());
    }

    Requirement changeFolder(Command command, int nesting) {
        findings.changesSomething();
        Requirement requirement = Requirement.FREE;
        for (Path folder : folders.change(command, command.gate() && nesting == 0)) {
            requirement = paths.mayRead(Target.of(folder)) ? requirement : Requirement.READS_ELSEWHERE;
        }
        return folders.lost() ? Requirement.READS_ELSEWHERE : requirement;
    }

    Requirement touchFiles(Command command) {
        Requirement requirement = Requirement.FREE;
        boolean movesLinks = false;
        for (Path folder : folders.possible()) {
            Effects effects = Programs.effects(new Command(List.of(), expanded(command, folder), false), folder);
            movesLinks |= Programs.movesLinks(command.baseName(), effects, folder);
            Kind kind = effects.kind();
            if (kind == Kind.READ_ONLY && command.program().equals("git") && !blanket.isGiven()) {
                kind = !wroteGitHead && GitFolder.isInert(folder, hearing.book().settings()) ? kind : Kind.OPEN;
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
            requirement = requirement
                    .atLeast(readsFreely ? Requirement.FREE : Requirement.READS_ELSEWHERE)
                    .atLeast(writesFreely ? Requirement.FREE : Requirement.CHANGES)
                    .atLeast(kind == Kind.SURPRISING ? Requirement.NEEDS_EXACT_RULE : Requirement.FREE);
        }
        pathsMoved |= movesLinks;
        return requirement;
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
                && !blanket.isGiven()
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
        wroteGitHead |= GitFolder.isHead(target);
        if (depth == Depth.ALL) {
            paths.restrictWriteBelow(part, target);
        }
        return paths.isFreeToWrite(target) && !pathsMoved;
    }

    void redirection(Redirection redirection, boolean needsGrant) {
        Word typed = redirection.target();
        if (typed.isLiteral() && STREAMS.contains(typed.text())) {
            return;
        }
        String source = (redirection.writes() ? "> " : "< ") + typed.source();
        String part = "The redirection " + Findings.quote(source);
        for (Path folder : folders.possible()) {
            for (Word word : folders.expand(List.of(typed), folder)) {
                boolean unsure = !isKnown(word) || (pathsMoved && needsGrant);
                if (unsure && (needsGrant || rules.restrictsPaths())) {
                    unknownFile(source);
                }
                if (redirection.writes()) {
                    findings.changesSomething();
                }
                if (word.isLiteral()) {
                    open(Target.of(folder.resolve(word.text())), part, redirection.writes(), needsGrant);
                }
            }
        }
    }

    private void open(Target target, String part, boolean writes, boolean needsGrant) {
        wroteGitHead |= writes && GitFolder.isHead(target);
        if (writes && needsGrant) {
            paths.write(target, part);
        } else if (writes) {
            paths.restrictWrite(part, target);
        } else if (needsGrant) {
            paths.read(target);
        } else {
            paths.restrictRead(part, target);
        }
    }

    private boolean isKnown(Word word) {
        return word.isLiteral() && (!folders.lost() || word.text().startsWith("/"));
    }

    private void unknownWrite(String source) {
        if (!blanket.isGiven() || rules.restrictsPaths()) {
            unknownFile(source);
        }
    }

    private void unknownFile(String source) {
        blanket.doubt(Findings.quote(source) + " uses a file that is only known when it runs.");
    }
}
