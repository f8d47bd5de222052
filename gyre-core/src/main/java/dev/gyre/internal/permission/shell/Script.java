package dev.gyre.internal.permission.shell;

import dev.gyre.internal.support.Texts;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Every command and redirection in a piece of shell text, however deeply nested, in the order in which they start.
 *
 * @param obscurity names a construct that could run something which is not among the parts, or is null
 */
public record Script(List<Part> parts, @Nullable String obscurity) {
    private static final int MAX_LENGTH = 1_000_000;

    /** Something that a script does. */
    public sealed interface Part {}

    /** Opens a file. */
    public record Redirection(Word target, boolean writes) implements Part {}

    /**
     * Runs a program, or only sets variables if it has no words.
     *
     * @param gate whether everything after it runs in the same shell and only if it succeeded
     */
    public record Command(List<Word> assignments, List<Word> words, boolean gate) implements Part {
        static Command of(List<Word> words) {
            return new Command(List.of(), words, false);
        }

        /** Returns the program as it was named, or an empty string. */
        public String program() {
            return words.isEmpty() ? "" : words.getFirst().text();
        }

        /** Returns the program without its folder, in lower case, as macOS finds it in any case. */
        public String baseName() {
            return program().substring(program().lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
        }

        public List<Word> arguments() {
            return words.isEmpty() ? words : words.subList(1, words.size());
        }

        /** Returns the command as it was typed, with one space between words. */
        public String source() {
            StringJoiner joined = new StringJoiner(" ");
            for (Word word : assignments) {
                joined.add(word.source());
            }
            for (Word word : words) {
                joined.add(word.source());
            }
            return joined.toString();
        }
    }

    /** Parses Bash. Plain lists and pipes, which most commands are, do not load the native parser. */
    public static Script parse(String source) {
        if (source.length() > MAX_LENGTH) {
            return obscure("more than a million characters");
        }
        Script plain = PlainParser.parse(source);
        if (plain != null) {
            return plain;
        }
        try {
            return TreeParser.parse(source);
        } catch (LinkageError | RuntimeException e) {
            return obscure("syntax that needs the shell parser, which failed (" + Texts.describe(e) + ")");
        }
    }

    private static Script obscure(String why) {
        return new Script(List.of(), why);
    }

    /** Returns what a redirection opens, or null if it only copies or closes a descriptor. */
    static @Nullable Redirection redirection(String operator, Word target) {
        boolean descriptor = operator.endsWith("&") && (target.text().equals("-") || isNumber(target.text()));
        return descriptor ? null : new Redirection(target, operator.contains(">"));
    }

    static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    static boolean isAssignment(String word) {
        int end = word.indexOf('=');
        end -= end > 0 && word.charAt(end - 1) == '+' ? 1 : 0;
        for (int i = 0; i < end; i++) {
            char c = word.charAt(i);
            if (c >= 128 || !(c == '_' || Character.isLetter(c) || (i > 0 && Character.isDigit(c)))) {
                return false;
            }
        }
        return end > 0;
    }

    static boolean isKeyword(String word) {
        return switch (word) {
            case "!", "{", "}", "[[", "]]", "case", "coproc", "do", "done", "elif", "else", "esac" -> true;
            case "fi", "for", "function", "if", "in", "select", "then", "until", "while" -> true;
            default -> false;
        };
    }

    /** Parsers disagree on whether these separate words, and a terminal would hide them from the user. */
    static boolean hasControlCharacter(String source) {
        for (int i = 0; i < source.length(); i++) {
            char c = source.charAt(i);
            if ((c < ' ' && c != '\n' && c != '\t') || c == 0x7f) {
                return true;
            }
        }
        return false;
    }
}
