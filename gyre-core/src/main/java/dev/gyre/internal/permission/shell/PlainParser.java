package dev.gyre.internal.permission.shell;

import dev.gyre.internal.permission.shell.Script.Command;
import dev.gyre.internal.permission.shell.Script.Part;
import dev.gyre.internal.permission.shell.Script.Redirection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the part of Bash that has no nesting: quoted words, lists, pipes and redirections to files. It gives up at the
 * first sign of anything else, and exists because loading the native parser costs more than a whole tool step.
 */
final class PlainParser {
    private static final List<String> REDIRECTIONS = List.of("&>>", "&>", ">>", ">|", ">&", "<&", "<>", ">", "<");
    private static final List<String> OPERATORS = List.of("&&", "||", "|&", "|", ";", "&", "\n");

    private final String source;
    private final List<Part> parts = new ArrayList<>();
    private final List<String> operators = new ArrayList<>();
    private int at;

    private PlainParser(String source) {
        this.source = source;
    }

    /** Returns null if the text is not plain. */
    static @Nullable Script parse(String source) {
        PlainParser parser = new PlainParser(source);
        return !Script.hasControlCharacter(source) && parser.list() ? new Script(parser.withGates(), null) : null;
    }

    private boolean list() {
        for (skip(" \t\n"); at < source.length(); skip(" \t\n")) {
            if (!command()) {
                return false;
            }
            operators.add(take(OPERATORS));
        }
        return true;
    }

    private boolean command() {
        List<Word> assignments = new ArrayList<>();
        List<Word> words = new ArrayList<>();
        int start = at;
        boolean wordsEnded = false; // sh reads "&>" as the end of a command, and bash does not
        for (; at < source.length(); skip(" \t")) {
            String redirection = redirectionOperator();
            if (redirection.isEmpty() && "&|;\n".indexOf(source.charAt(at)) >= 0) {
                break;
            }
            skip(" \t");
            String word = word();
            if (word.isEmpty() || (wordsEnded && redirection.isEmpty())) {
                return false;
            }
            if (!redirection.isEmpty()) {
                wordsEnded |= redirection.startsWith("&");
                Redirection opened = Script.redirection(redirection, Word.read(word));
                if (opened != null) {
                    parts.add(opened);
                }
            } else if (words.isEmpty() && Script.isKeyword(word)) {
                return false;
            } else {
                (words.isEmpty() && Script.isAssignment(word) ? assignments : words).add(Word.read(word));
            }
        }
        parts.add(new Command(assignments, words, false));
        return at > start;
    }

    private String redirectionOperator() {
        int start = at;
        skip("0123456789");
        String operator = at > start && source.startsWith("&", at) ? "" : take(REDIRECTIONS);
        if (operator.isEmpty()) {
            at = start;
        }
        return operator;
    }

    /** Returns the next word as typed, or an empty string if there is no plain one. */
    private String word() {
        int start = at;
        char quote = 0;
        for (; at < source.length(); at++) {
            char c = source.charAt(at);
            if (c == quote || quote == '\'') {
                quote = c == quote ? 0 : quote;
            } else if (c == '`' || (c == '$' && (quote == 0 || !source.startsWith("\"", at + 1)))) {
                return "";
            } else if (c == '\\') {
                if (++at == source.length() || source.charAt(at) == '\n') {
                    return "";
                }
            } else if (quote == 0) {
                if (c == '(' || c == ')' || (c == '#' && at == start)) {
                    return "";
                } else if (" \t\n&|;<>".indexOf(c) >= 0) {
                    boolean namesDescriptor = (c == '<' || c == '>') && source.startsWith("{", start);
                    return namesDescriptor ? "" : source.substring(start, at);
                } else if (c == '\'' || c == '"') {
                    quote = c;
                }
            }
        }
        return quote == 0 ? source.substring(start) : "";
    }

    /** Marks the commands that lead a chain of {@code &&} and pipes which runs to the end of the text. */
    private List<Part> withGates() {
        boolean chained = true;
        int index = operators.size();
        for (int i = parts.size() - 1; i >= 0 && chained; i--) {
            if (parts.get(i) instanceof Command command) {
                String after = operators.get(--index);
                boolean alone = index == 0 || !operators.get(index - 1).startsWith("|");
                parts.set(i, new Command(command.assignments(), command.words(), alone && after.equals("&&")));
                chained = index == operators.size() - 1 || after.equals("&&") || after.equals("|");
            }
        }
        return parts;
    }

    private String take(List<String> choices) {
        for (String choice : choices) {
            if (source.startsWith(choice, at)) {
                at += choice.length();
                return choice;
            }
        }
        return "";
    }

    private void skip(String characters) {
        while (at < source.length() && characters.indexOf(source.charAt(at)) >= 0) {
            at++;
        }
    }
}
