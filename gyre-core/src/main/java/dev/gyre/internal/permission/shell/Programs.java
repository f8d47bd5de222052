package dev.gyre.internal.permission.shell;

import dev.gyre.internal.permission.shell.Effects.Depth;
import dev.gyre.internal.permission.shell.Effects.Kind;
import dev.gyre.internal.permission.shell.Script.Command;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What the common programs do with their arguments. A program or an option that is not listed is never harmless. */
public final class Programs {
    static final Word HERE = Word.literal(".");
    static final Set<String> FIND_RUNS = Set.of("-exec", "-execdir", "-ok", "-okdir");

    private static final Set<String> SAFE_VARIABLES = Set.of(("CI COLUMNS FORCE_COLOR GOARCH GOOS LANG LANGUAGE LC_ALL"
                    + " LC_COLLATE LC_CTYPE LINES NODE_ENV NO_COLOR PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED"
                    + " RUST_BACKTRACE RUST_LOG TERM TZ")
            .split(" "));

    private Programs() {}

    /** Describes a command whose patterns have been expanded, run in this folder. */
    public static Effects effects(Command command, Path folder) {
        Effects effects = byName(command, folder);
        boolean vouched = effects.kind() == Kind.READ_ONLY || effects.kind() == Kind.EDIT;
        // A path may lead to any program, and a word that is not known yet may turn out to be any option.
        boolean certain = command.program().equals(command.baseName())
                && (allLiteral(command.arguments()) || takesOnlyText(command.program()));
        return vouched && !certain ? effects.as(Kind.OPEN) : effects;
    }

    public static boolean changesFolder(String program) {
        return program.equals("cd") || program.equals("pushd") || program.equals("popd");
    }

    /** Whether a command may put a link in place, so that a path leads elsewhere than it did when it was judged. */
    public static boolean movesLinks(String program, Effects effects, Path folder) {
        return program.equals("ln")
                || ((program.equals("mv") || program.equals("cp"))
                        && (effects.kind() != Kind.EDIT
                                || !effects.reads().stream()
                                        .allMatch(file -> Files.isRegularFile(
                                                folder.resolve(file.text()), LinkOption.NOFOLLOW_LINKS))));
    }

    /** Whether a command's assignments cannot change what any program does beyond the form of its output. */
    public static boolean hasSafeAssignments(Command command) {
        for (Word assignment : command.assignments()) {
            String name = assignment.text().substring(0, assignment.text().indexOf('=') + 1);
            boolean shellOnly = command.words().isEmpty() && name.matches("(?!npm_|.*proxy|.*path=)[a-z][a-z0-9_]*=");
            if (!shellOnly && !SAFE_VARIABLES.contains(name.replace("=", ""))) {
                return false;
            }
        }
        return true;
    }

    static boolean allLiteral(List<Word> words) {
        for (Word word : words) {
            if (!word.isLiteral()) {
                return false;
            }
        }
        return true;
    }

    private static boolean takesOnlyText(String program) {
        return switch (program) {
            case "", ":", "true", "false", "echo", "printf", "pwd", "basename", "dirname", "seq", "sleep" -> true;
            case "tr", "uname", "whoami", "id", "nproc", "which", "type", "exit" -> true;
            default -> false;
        };
    }

    private static Effects byName(Command command, Path folder) {
        List<Word> words = command.arguments();
        String name = command.baseName();
        if (takesOnlyText(name)) {
            boolean assigns = name.equals("printf") && !words.isEmpty() && mayAssign(words.getFirst());
            return Effects.reading(!assigns, List.of(), Depth.NONE);
        }
        return switch (name) {
            case "cat", "nl", "tac", "rev", "comm", "cmp", "od", "fold", "stat", "df", "readlink", "realpath" ->
                reader(words, "", "");
            case "head", "tail" -> reader(words, "nc", "");
            case "cut", "paste" -> reader(words, "d", "");
            case "wc" -> reader(words, "", "", "files0-from");
            case "md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum" -> reader(words, "", "c", "check");
            case "file" -> reader(words, "", "CfmMzZ", "compile", "files-from", "magic-file", "uncompress");
            case "ls" -> lister(words, "L", "dereference");
            case "du" -> lister(words, "LX", "dereference", "files0-from");
            case "tree" -> lister(words, "loRH", "fromfile", "infofile", "gitfile");
            case "test", "[" -> Effects.reading(true, Arguments.of(words, "").operands(), Depth.NONE);
            case "sort" -> sort(Arguments.of(words, "kotST"));
            case "uniq" -> uniq(Arguments.of(words, "fsw"));
            case "diff" -> diff(Arguments.of(words, "CDFILSUWXx"), folder);
            case "jq" -> jq(Arguments.of(words, ""));
            case "grep", "egrep", "fgrep" -> grep(Arguments.of(words, "ABCDXdefm"));
            case "rg" -> ripgrep(Arguments.of(words, "ABCEMTdefgjmrt"));
            case "find" -> find(words);
            case "git" -> Git.effects(words);
            case "command" -> Effects.reading(InnerScript.looksUp(command), List.of(), Depth.NONE);
            case "date" -> Effects.reading(allMatch(words, "-u|-R|-I\\w*|\\+.*"), List.of(), Depth.NONE);
            case "set" ->
                Effects.reading(!words.isEmpty() && allMatch(words, "-[eux]*o?|pipefail"), List.of(), Depth.NONE);
            case "awk", "less", "more", "strings", "xxd", "hexdump", "base64", "bat" ->
                Effects.reading(false, Arguments.of(words, "").possibleFiles(), Depth.NONE);
            case "tar", "zip", "rsync", "scp", "ag", "ack" ->
                Effects.reading(false, Arguments.of(words, "").possibleFiles(), Depth.ALL);
            default -> Editors.effects(name, words, folder);
        };
    }

    private static boolean mayAssign(Word format) {
        return !format.isLiteral() || format.text().matches("(?s)-.*|.*%[^a-zA-Z%]*[hlLjzt]*n.*");
    }

    static boolean allMatch(List<Word> words, String regex) {
        return words.stream().allMatch(word -> word.text().matches(regex));
    }

    private static Effects reader(List<Word> words, String valued, String unsafeLetters, String... unsafeNames) {
        Arguments arguments = Arguments.of(words, valued);
        return Effects.reading(!arguments.hasAny(unsafeLetters, unsafeNames), arguments.possibleFiles(), Depth.NONE);
    }

    private static Effects lister(List<Word> words, String unsafeLetters, String... unsafeNames) {
        Effects effects = reader(words, "", unsafeLetters, unsafeNames);
        return effects.reads().isEmpty() ? new Effects(effects.kind(), List.of(HERE), List.of(), Depth.NONE) : effects;
    }

    private static Effects sort(Arguments arguments) {
        boolean plain = !arguments.hasAny("oT", "output", "compress-program", "files0-from", "temporary-directory");
        return new Effects(
                plain ? Kind.READ_ONLY : Kind.OPEN,
                arguments.possibleFiles(),
                arguments.valuesOf("o", "output"),
                Depth.NONE);
    }

    private static Effects uniq(Arguments arguments) {
        List<Word> files = arguments.operands();
        return files.size() < 2
                ? Effects.reading(true, files, Depth.NONE)
                : new Effects(Kind.OPEN, files, List.of(files.getLast()), Depth.NONE);
    }

    /** Comparing folders follows the links in them, wherever they lead. */
    private static Effects diff(Arguments arguments, Path folder) {
        List<Word> files = arguments.possibleFiles();
        boolean folders = files.stream().anyMatch(file -> Files.isDirectory(folder.resolve(file.text())));
        return Effects.reading(!folders && !arguments.hasAny("Xl", "paginate"), files, Depth.ALL);
    }

    private static Effects jq(Arguments arguments) {
        boolean loads = arguments.hasAny("fL", "from-file", "library-path", "run-tests")
                || !allMatch(arguments.operands(), "(?s)(?!.*\\b(import|include|modulemeta)\\b).*");
        return Effects.reading(!loads, arguments.possibleFiles(), Depth.NONE);
    }

    private static Effects grep(Arguments arguments) {
        boolean recursive = arguments.hasAny("rRd", "recursive", "dereference-recursive", "directories");
        return search(
                arguments,
                recursive,
                !arguments.hasAny("RS", "dereference-recursive")
                        && !arguments.names().stream().anyMatch(name -> name.startsWith("exclude-f")));
    }

    private static Effects ripgrep(Arguments arguments) {
        boolean plain = !arguments.hasAny("Lz", "follow", "pre", "search-zip", "hostname-bin", "ignore-file");
        return search(arguments, true, plain);
    }

    private static Effects search(Arguments arguments, boolean recursive, boolean plain) {
        List<Word> files = new ArrayList<>(arguments.operands());
        boolean patternFirst = !arguments.hasAny("ef", "regexp", "files");
        if (patternFirst && !files.isEmpty() && files.getFirst().isLiteral()) {
            files.removeFirst();
        }
        if (recursive && (files.isEmpty() || arguments.ambiguous())) {
            files.add(HERE);
        }
        files.addAll(arguments.valuesOf("f", "file", Arguments.UNSURE));
        return Effects.reading(plain, files, recursive ? Depth.ALL : Depth.NONE);
    }

    private static Effects find(List<Word> words) {
        List<Word> starts = new ArrayList<>();
        List<Word> writes = new ArrayList<>();
        Kind kind = Kind.READ_ONLY;
        boolean expression = false;
        for (int i = 0; i < words.size(); i++) {
            String text = words.get(i).text();
            boolean option = text.startsWith("-") || text.equals("(") || text.equals("!");
            if (FIND_RUNS.contains(text)
                    || text.equals("-delete")
                    || !words.get(i).isLiteral()) {
                kind = Kind.SURPRISING;
            } else if (text.startsWith("-fprint") || text.equals("-fls")) {
                kind = Kind.SURPRISING;
                writes.addAll(words.subList(i + 1, Math.min(i + 2, words.size())));
            } else if (kind == Kind.READ_ONLY && text.matches("-[A-Z].*|--|-[fdsx]|-follow|-files0-from")) {
                kind = Kind.OPEN;
            }
            expression |= option && !text.matches("-[HLP]");
            if (!expression && !option) {
                starts.add(words.get(i));
            }
        }
        return new Effects(kind, starts.isEmpty() ? List.of(HERE) : starts, writes, Depth.NONE);
    }
}
