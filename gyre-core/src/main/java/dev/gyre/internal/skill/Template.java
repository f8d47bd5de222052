package dev.gyre.internal.skill;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the body of a skill. Its commands are found before anything is put in, and nothing that is put in is read
 * again, so neither an argument nor a command's output can become a command.
 */
final class Template {
    private static final Pattern COMMAND =
            Pattern.compile("(?ms)^[ \\t]*+```![ \\t]*+\\n(.*?)(?:\\n[ \\t]*+```[ \\t]*+$|\\z)|(?<!\\S)!`([^`\\n]++)`");
    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\$(?:ARGUMENTS\\[(\\d{1,4})]|(\\d{1,4})(?!\\w)|\\{(CLAUDE_\\w+)}|([A-Za-z_]\\w*))");

    /** These mean the same to a shell in any kind of quotes, and in none. */
    private static final Pattern INERT = Pattern.compile("[\\p{L}\\p{N}_./:@%+=, -]*+");

    private static final Pattern COMMAND_POSITION = Pattern.compile("(?:^|[;&|(`\\n])[\\s\"']*+\\z");

    private final String arguments;
    private final List<String> words;
    private final List<String> names;
    private final Map<String, String> variables;
    private boolean argumentsUsed;

    /**
     * Makes a template for one use.
     *
     * @param names of the arguments, in order
     */
    Template(String arguments, List<String> names, Map<String, String> variables) {
        this.arguments = arguments.strip();
        this.words = Words.split(arguments);
        this.names = names;
        this.variables = variables;
    }

    static boolean runsCommands(String body) {
        return COMMAND.matcher(body).find();
    }

    /** Fills in a body, with the output of its commands if there is a shell, and else with the commands as text. */
    String fill(String body, @Nullable UnaryOperator<String> shell) {
        StringBuilder text = new StringBuilder();
        Matcher command = COMMAND.matcher(body);
        int end = 0;
        while (shell != null && command.find()) {
            text.append(substitute(body.substring(end, command.start()), false));
            text.append(shell.apply(substitute(requireNonNullElse(command.group(1), command.group(2)), true)));
            end = command.end();
        }
        String filled =
                text.append(substitute(body.substring(end), false)).toString().strip();
        return argumentsUsed || arguments.isEmpty() ? filled : filled + "\n\nARGUMENTS: " + arguments;
    }

    /** Fills in a permission rule, which takes no arguments. */
    String fillRule(String rule) {
        return PLACEHOLDER.matcher(rule).replaceAll(use -> Matcher.quoteReplacement(variable(use)));
    }

    private String substitute(String text, boolean inCommand) {
        return PLACEHOLDER.matcher(text).replaceAll(use -> {
            Optional<String> argument = argument(use);
            argumentsUsed |= argument.isPresent();
            if (inCommand && argument.isPresent()) {
                requireInert(argument.get(), text.substring(0, use.start()));
            }
            return Matcher.quoteReplacement(argument.orElseGet(() -> variable(use)));
        });
    }

    /** A number with no such argument is left as it is, since it may be a price or a field of awk's. */
    private Optional<String> argument(MatchResult use) {
        String number = use.group(1) != null ? use.group(1) : use.group(2);
        String name = requireNonNullElse(use.group(4), "");
        if (number != null) {
            return word(Integer.parseInt(number)).or(() -> Optional.ofNullable(use.group(1) != null ? "" : null));
        } else if (names.contains(name)) {
            return Optional.of(word(names.indexOf(name)).orElse(""));
        }
        return name.equals("ARGUMENTS") ? Optional.of(arguments) : Optional.empty();
    }

    private Optional<String> word(int index) {
        return index < words.size() ? Optional.of(words.get(index)) : Optional.empty();
    }

    private String variable(MatchResult use) {
        return variables.getOrDefault(requireNonNullElse(use.group(3), ""), use.group());
    }

    private static void requireInert(String argument, String commandSoFar) {
        if (COMMAND_POSITION.matcher(commandSoFar).find()) {
            throw new GyreException("It would run its argument as a shell command, which is not allowed.");
        } else if (!INERT.matcher(argument).matches() || (" " + argument).contains(" -")) {
            throw new GyreException(
                    "It puts its argument into a shell command, so that may hold only letters, digits, spaces and _./:@%+=,-"
                            + " and no word may start with a hyphen.");
        }
    }
}
