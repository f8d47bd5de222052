package dev.gyre.internal.permission;

import dev.gyre.internal.permission.shell.Git;
import dev.gyre.internal.permission.shell.Programs;
import dev.gyre.internal.permission.shell.Script.Command;
import dev.gyre.internal.permission.shell.Word;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** The spellings of a command that rules are held against: many for a rule that restricts, few for one that allows. */
final class CommandForms {
    private static final Set<String> WITH_SUBCOMMANDS = Set.of(
            "cargo docker dotnet gh git go gradle kubectl make mvn npm pip pnpm yarn ./gradlew ./mvnw".split(" "));

    private CommandForms() {}

    /** Returns the command as typed, and unquoted without assignments, the program's folder or git's own options. */
    static Set<String> forRestrictions(Command command) {
        Set<String> forms = new LinkedHashSet<>();
        forms.add(command.source());
        forms.add(unquoted(command.program(), command.arguments()));
        forms.add(unquoted(command.baseName(), command.arguments()));
        forms.add(unquoted(command.baseName(), significant(command)));
        return forms;
    }

    /** Returns the ways in which a command is known to start, which are none if all of it is known. */
    static List<String> knownStarts(Command command) {
        List<Word> arguments = significant(command);
        for (int i = 0; i < arguments.size(); i++) {
            if (!arguments.get(i).isLiteral()) {
                String rest = " " + arguments.get(i).lead();
                List<Word> known = arguments.subList(0, i);
                return List.of(unquoted(command.baseName(), known) + rest, unquoted(command.program(), known) + rest);
            }
        }
        return List.of();
    }

    /** Returns the command as typed and, if that loses nothing, without its assignments and its quotes. */
    static List<String> forGrants(Command command) {
        if (!Programs.hasSafeAssignments(command)) {
            return List.of(command.source());
        }
        StringJoiner typed = new StringJoiner(" ");
        StringJoiner plain = new StringJoiner(" ");
        for (Word word : command.words()) {
            typed.add(word.source());
            plain.add(
                    word.isLiteral() && !word.text().isEmpty() && !word.text().contains(" ")
                            ? word.text()
                            : word.source());
        }
        return List.of(command.source(), typed.toString(), plain.toString());
    }

    /** Suggests a rule: a prefix for a build tool's or git's subcommand, and else the command itself. */
    static String suggestedRule(Command command) {
        boolean subcommand = WITH_SUBCOMMANDS.contains(command.program())
                && Programs.hasSafeAssignments(command)
                && !command.arguments().isEmpty()
                && command.arguments().getFirst().source().matches("(?!(run|exec|x|dlx|api|config)$)[a-z][a-z-]*");
        return subcommand
                ? "Bash(" + command.program() + " "
                        + command.arguments().getFirst().text() + " *)"
                : CommandPattern.exactRule(command.source());
    }

    private static List<Word> significant(Command command) {
        return command.baseName().equals("git") ? Git.withoutGlobalOptions(command.arguments()) : command.arguments();
    }

    private static String unquoted(String program, List<Word> arguments) {
        StringBuilder text = new StringBuilder(program);
        for (Word word : arguments) {
            text.append(' ').append(word.text());
        }
        return text.toString();
    }
}
