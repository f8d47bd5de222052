package dev.gyre.internal.permission.shell;

import dev.gyre.internal.permission.shell.Effects.Depth;
import dev.gyre.internal.permission.shell.Effects.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells git's questions from its commands. */
public final class Git {
    private static final Set<String> VALUED_OPTIONS =
            Set.of("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source");

    private Git() {}

    /** Returns the arguments from the subcommand on. */
    public static List<Word> withoutGlobalOptions(List<Word> arguments) {
        int i = 0;
        while (i < arguments.size()
                && arguments.get(i).isLiteral()
                && arguments.get(i).text().startsWith("-")) {
            i += VALUED_OPTIONS.contains(arguments.get(i).text()) ? 2 : 1;
        }
        return arguments.subList(Math.min(i, arguments.size()), arguments.size());
    }

    /** Whether a setting on the command line could make git run something else. */
    static boolean runsConfiguredCode(List<Word> arguments) {
        List<Word> options = globalOptions(arguments);
        for (int i = 0; i < options.size(); i++) {
            String option = options.get(i).text();
            String setting = i + 1 < options.size() ? options.get(i + 1).text() : "";
            if (option.startsWith("--config-env")
                    || option.startsWith("--exec-path=")
                    || (option.equals("-c")
                            && !setting.matches(
                                    "(?is)(user|color|advice|init)\\..*|commit.gpgsign=.*|core.pager=cat"))) {
                return true;
            }
        }
        return false;
    }

    static Effects effects(List<Word> words) {
        List<Word> rest = withoutGlobalOptions(words);
        if (rest.isEmpty()) {
            return Effects.reading(Programs.allMatch(words, "--version"), List.of(), Depth.NONE);
        }
        Effects effects = subcommand(rest.getFirst().text(), rest.subList(1, rest.size()));
        boolean here = globalOptions(words).isEmpty() || Programs.allMatch(globalOptions(words), "--no-pager|-P");
        return effects.kind() == Kind.READ_ONLY && !here ? effects.as(Kind.OPEN) : effects;
    }

    private static List<Word> globalOptions(List<Word> arguments) {
        return arguments.subList(
                0, arguments.size() - withoutGlobalOptions(arguments).size());
    }

    private static Effects subcommand(String name, List<Word> words) {
        Arguments arguments = Arguments.of(words, "");
        List<Word> operands = arguments.operands();
        return switch (name) {
            case "status" -> question(arguments, arguments.hasAny("v", "verbose") ? Depth.TRACKED : Depth.NONE);
            case "rev-parse", "ls-tree", "merge-base", "describe", "show-ref" -> question(arguments, Depth.NONE);
            case "ls-files", "blame" -> arguments.hasAny("XS") ? unknown(arguments) : question(arguments, Depth.NONE);
            case "log", "rev-list", "shortlog" ->
                question(arguments, showsPatches(arguments) ? Depth.TRACKED : Depth.NONE);
            case "diff", "show", "cat-file" ->
                question(arguments, arguments.hasAny("", "no-index") ? Depth.ALL : Depth.TRACKED);
            case "grep" -> arguments.hasAny("f") ? unknown(arguments) : question(arguments, Depth.ALL);
            case "branch" -> listing(operands.isEmpty() && arguments.hasOnly("arv", "all", "list", "show-current"));
            case "tag" -> listing(operands.isEmpty() && arguments.hasOnly("ln", "list"));
            case "remote" -> listing(operands.isEmpty() && arguments.hasOnly("v"));
            case "stash", "worktree" -> listing(words.size() == 1 && Programs.allMatch(words, "list"));
            case "config" -> config(arguments);
            default -> unknown(arguments);
        };
    }

    private static boolean showsPatches(Arguments arguments) {
        return arguments.hasAny("pucLUmW")
                || !arguments.names().stream()
                        .allMatch(name -> name.matches("oneline|graph|all|(no-)?(decorate|merges|color)|format|pretty"
                                + "|(short|num)?stat|name-(only|status)|author|since|until|date|grep|max-count|reverse"
                                + "|follow|count|first-parent"));
    }

    private static Effects question(Arguments arguments, Depth depth) {
        List<Word> files = new ArrayList<>();
        for (Word word : arguments.possibleFiles()) {
            files.add(word);
            int colon = word.text().lastIndexOf(':'); // HEAD:path names a file too
            if (colon >= 0 && word.isLiteral() && arguments.operands().contains(word)) {
                files.add(Word.literal(word.text().substring(colon + 1)));
            }
        }
        if (depth != Depth.NONE || files.isEmpty()) {
            files.add(Programs.HERE);
        }
        boolean plain = !arguments.hasAny(
                "O", "output", "ext-diff", "textconv", "filters", "open-files-in-pager", "show-signature", "help");
        return new Effects(plain ? Kind.READ_ONLY : Kind.OPEN, files, arguments.valuesOf("output"), depth);
    }

    private static Effects listing(boolean onlyLists) {
        return onlyLists ? Effects.reading(true, List.of(Programs.HERE), Depth.NONE) : Effects.unknown(List.of());
    }

    /** Most of git's settings can name a program, so setting one is a write to a file that governs git. */
    private static Effects config(Arguments arguments) {
        List<Word> operands = arguments.operands();
        boolean harmless = arguments.hasAny("l", "get-all", "get-regexp", "list")
                || (operands.size() < 2 && arguments.hasOnly("", "global", "local"))
                || (!operands.isEmpty() && operands.getFirst().text().matches("get|list|user\\.(name|email)"));
        return harmless
                ? unknown(arguments)
                : new Effects(Kind.OPEN, List.of(), List.of(Word.literal(".git/config")), Depth.NONE);
    }

    private static Effects unknown(Arguments arguments) {
        return Effects.unknown(arguments.possibleFiles());
    }
}
