package dev.gyre.internal.permission.shell;

import static java.util.stream.Collectors.joining;

import dev.gyre.internal.permission.shell.Script.Command;
import dev.gyre.internal.permission.shell.Script.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a command runs in turn, as {@code timeout}, {@code sudo}, {@code sh -c} and {@code find -exec} do.
 *
 * @param transparent whether the command adds nothing, so that a grant for the inner one is enough
 */
public record InnerScript(Script script, boolean transparent) {
    private static final Set<String> RUNNERS =
            Set.of("watch", "parallel", "su", "runuser", "chroot", "script", "strace", "nsenter", "unshare", "fish");
    private static final InnerScript NOTHING = new InnerScript(new Script(List.of(), null), false);

    /**
     * How a wrapper is called.
     *
     * @param flags its short options without a value
     * @param valued its short options with one
     * @param operands how many words stand between its options and the command
     */
    private record Syntax(String flags, String valued, int operands, boolean transparent) {}

    public static InnerScript of(Command command) {
        if (command.words().isEmpty()) {
            return NOTHING;
        }
        Word program = command.words().getFirst();
        if (!program.isLiteral()
                || Script.isKeyword(program.source())
                || program.text().contains("=")) {
            return obscure("a program that is only known when it runs");
        }
        List<Word> arguments = command.arguments();
        return switch (command.baseName()) {
            case "timeout", "gtimeout" -> wrapper(command, new Syntax("v", "ks", 1, true));
            case "time" -> wrapper(command, new Syntax("pv", "", 0, true));
            case "nice" -> wrapper(command, new Syntax("0123456789", "n", 0, true));
            case "stdbuf" -> wrapper(command, new Syntax("", "ioe", 0, true));
            case "nohup", "builtin", "noglob" -> wrapper(command, new Syntax("", "", 0, true));
            case "command" -> looksUp(command) ? NOTHING : wrapper(command, new Syntax("p", "", 0, true));
            case "xargs" -> wrapper(command, new Syntax("0rtx", "dEILnPs", 0, true));
            case "env" -> wrapper(command, new Syntax("i0v", "u", 0, false));
            case "sudo", "doas" -> wrapper(command, new Syntax("EHnkSb", "ug", 0, false));
            case "exec" -> wrapper(command, new Syntax("cl", "a", 0, false));
            case "setsid", "busybox", "unbuffer", "caffeinate" -> wrapper(command, new Syntax("cfw", "", 0, false));
            case "ionice" -> wrapper(command, new Syntax("t", "cn", 0, false));
            case "taskset", "chrt", "flock" -> wrapper(command, new Syntax("", "", 1, false));
            case "sh", "bash", "dash", "zsh", "ksh", "ash" -> shell(arguments);
            case "eval" -> script(arguments);
            case "trap" -> trap(Arguments.of(arguments, "").operands());
            case "source", "." -> scriptFile(Arguments.of(arguments, "").operands());
            case "find" -> find(arguments);
            case "git" -> Git.runsConfiguredCode(arguments) ? obscure("a git setting that runs a command") : NOTHING;
            case "declare", "typeset", "local", "export", "readonly", "unset", "read", "printf", "test", "[", "wait" ->
                evaluatesNames(command) ? obscure("a variable name that Bash evaluates") : NOTHING;
            case "alias", "hash", "enable", "let", "mapfile", "readarray", "compgen", "fc", "shopt" ->
                obscure("the shell's " + command.baseName());
            default ->
                RUNNERS.contains(command.baseName()) ? obscure("a command run by " + command.baseName()) : NOTHING;
        };
    }

    /** Whether running other commands is this program's plain purpose, though which ones cannot be told. */
    public static boolean runsOthers(Command command) {
        return RUNNERS.contains(command.baseName());
    }

    /** Whether this is {@code command -v}, which runs nothing. */
    static boolean looksUp(Command command) {
        return !command.arguments().isEmpty()
                && command.arguments().getFirst().text().equalsIgnoreCase("-v");
    }

    private static InnerScript wrapper(Command command, Syntax syntax) {
        List<Word> words = command.arguments();
        int options = endOfOptions(words, syntax);
        int start = Math.min(options + syntax.operands(), words.size());
        if (options < 0 || !Programs.allLiteral(words.subList(0, start))) {
            return obscure("options of " + command.baseName() + " that are not understood");
        }
        int name = start;
        while (name < words.size() && Script.isAssignment(words.get(name).text())) {
            name++;
        }
        if (name == words.size()) {
            return NOTHING;
        }
        if (words.get(name).text().startsWith("-")) {
            return obscure("options of " + command.baseName() + " that are not understood");
        }
        List<Word> inner = words.subList(name, words.size());
        boolean xargs = command.baseName().equals("xargs");
        if (xargs) {
            List<Word> markers =
                    Arguments.of(words.subList(0, start), syntax.valued()).valuesOf("I");
            inner = markers.isEmpty()
                    ? withInput(inner)
                    : replacing(markers.getLast().text(), inner);
        }
        boolean transparent =
                syntax.transparent() && command.program().equals(command.baseName()) && !(xargs && start > 0);
        Command started = new Command(words.subList(start, name), inner, false);
        return new InnerScript(new Script(List.of(started), null), transparent);
    }

    /** Returns the index of the first word after the options, or -1 at an option that the syntax does not know. */
    private static int endOfOptions(List<Word> words, Syntax syntax) {
        int i = 0;
        while (i < words.size() && words.get(i).text().startsWith("-")) {
            String option = words.get(i++).text();
            if (option.equals("--")) {
                break;
            }
            for (int at = 1; at < option.length(); at++) {
                if (syntax.valued().indexOf(option.charAt(at)) >= 0) {
                    i += at + 1 == option.length() ? 1 : 0;
                    break;
                } else if (syntax.flags().indexOf(option.charAt(at)) < 0) {
                    return -1;
                }
            }
        }
        return Math.min(i, words.size());
    }

    private static List<Word> withInput(List<Word> words) {
        return Stream.concat(words.stream(), Stream.of(Word.UNKNOWN)).toList();
    }

    private static List<Word> replacing(String marker, List<Word> words) {
        return words.stream()
                .map(word -> word.text().contains(marker)
                        ? new Word(word.source(), word.text(), Word.Kind.DYNAMIC, "")
                        : word)
                .toList();
    }

    private static InnerScript shell(List<Word> arguments) {
        boolean inline = false;
        for (int i = 0; i < arguments.size(); i++) {
            String text = arguments.get(i).text();
            if (text.equals("--version")) {
                return NOTHING;
            } else if (!text.startsWith("-") && !text.startsWith("+")) {
                List<Word> operand = arguments.subList(i, i + 1);
                return inline ? script(operand) : scriptFile(operand);
            } else if (!arguments.get(i).isLiteral() || !text.matches("-[celnuvx]*o?|--(login|norc|noprofile|)")) {
                break;
            }
            inline |= !text.startsWith("--") && text.contains("c");
            i += text.endsWith("o") ? 1 : 0;
        }
        return obscure("a shell whose commands are not in sight");
    }

    private static InnerScript script(List<Word> words) {
        if (!Programs.allLiteral(words)) {
            return obscure("shell code that is only known when it runs");
        }
        return new InnerScript(Script.parse(words.stream().map(Word::text).collect(joining(" "))), false);
    }

    private static InnerScript trap(List<Word> operands) {
        return operands.isEmpty() ? NOTHING : script(operands.subList(0, 1));
    }

    /** A script in a file is a program like any other. One that comes through a pipe is hidden code. */
    private static InnerScript scriptFile(List<Word> operands) {
        boolean file = !operands.isEmpty()
                && operands.getFirst().isLiteral()
                && !operands.getFirst().text().matches("(?s)(.*/)?(dev|proc)/.*|-");
        return file ? NOTHING : obscure("shell code that is only known when it runs");
    }

    private static InnerScript find(List<Word> arguments) {
        List<Part> started = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            if (Programs.FIND_RUNS.contains(arguments.get(i).text())) {
                int start = ++i;
                while (i < arguments.size() && !endsAction(arguments, i)) {
                    i++;
                }
                started.add(Command.of(replacing("{}", arguments.subList(start, i))));
            }
        }
        String obscurity = mayHideAction(arguments) ? "an argument of find that may become -exec" : null;
        return new InnerScript(new Script(started, obscurity), false);
    }

    /** An unquoted variable can hold a whole action. Any other expansion can start one, if something later ends it. */
    private static boolean mayHideAction(List<Word> arguments) {
        boolean started = false;
        for (Word word : arguments) {
            boolean dynamic = word.kind() == Word.Kind.DYNAMIC;
            boolean mayEnd = dynamic || word.text().equals(";") || word.text().equals("+");
            if ((dynamic && !word.source().matches("\"[^\"@]*\"")) || (started && mayEnd)) {
                return true;
            }
            started |= !word.isLiteral() && mayStartWith(word, "-");
        }
        return false;
    }

    private static boolean endsAction(List<Word> arguments, int i) {
        String text = arguments.get(i).text();
        return text.equals(";")
                || (text.equals("+") && arguments.get(i - 1).text().equals("{}"));
    }

    /** Bash runs the substitution in a name such as {@code a[$(b)]}, even when it comes from a variable. */
    private static boolean evaluatesNames(Command command) {
        List<Word> words = command.arguments();
        return switch (command.baseName()) {
            case "printf" -> !words.isEmpty() && mayStartWith(words.getFirst(), "-v");
            case "test", "[" -> words.stream().anyMatch(word -> word.text().matches("-[vR]")) || comparesCode(words);
            default ->
                words.stream()
                        .anyMatch(word -> word.text().matches("(?s)[^=]*\\[.*|-\\w*[inaA].*")
                                || (!word.isLiteral() && !Script.isAssignment(word.lead())));
        };
    }

    private static boolean mayStartWith(Word word, String start) {
        return word.lead().startsWith(start) || (!word.isLiteral() && start.startsWith(word.lead()));
    }

    private static boolean comparesCode(List<Word> words) {
        if (words.isEmpty() || !words.getLast().text().equals("]]")) {
            return false;
        }
        return IntStream.range(1, words.size() - 1)
                .filter(i -> words.get(i).text().matches("-(eq|ne|lt|le|gt|ge)"))
                .anyMatch(i -> !(words.get(i - 1).text() + words.get(i + 1).text()).matches("(\\d|\\$[?#])++"));
    }

    private static InnerScript obscure(String why) {
        return new InnerScript(new Script(List.of(), why), false);
    }
}
