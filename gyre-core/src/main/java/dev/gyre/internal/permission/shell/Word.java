package dev.gyre.internal.permission.shell;

/**
 * One word of a command.
 *
 * @param source as it was typed
 * @param text without its quotes; for a {@link Kind#DYNAMIC} word, as typed from the first expansion on
 * @param lead the start of the text that no expansion can change
 */
public record Word(String source, String text, Kind kind, String lead) {
    /** Stands for arguments that arrive at run time, as those of {@code xargs} do. */
    static final Word UNKNOWN = new Word("…", "…", Kind.DYNAMIC, "");

    /** How much of a word is known before it runs. */
    public enum Kind {
        LITERAL,
        /** A pattern for file names. */
        GLOB,
        /** Holds a variable, a substitution or a brace list. */
        DYNAMIC
    }

    public static Word literal(String text) {
        return new Word(text, text, Kind.LITERAL, text);
    }

    public boolean isLiteral() {
        return kind == Kind.LITERAL;
    }

    /** Removes the quoting as the shell would. */
    static Word read(String source) {
        StringBuilder text = new StringBuilder();
        int firstWildcard = -1;
        boolean quotedWildcard = false;
        int lastBracket = source.lastIndexOf(']');
        int lastListEnd = source.contains(",") || source.contains("..") ? source.lastIndexOf('}') : -1;
        char quote = 0;
        for (int i = 0; i < source.length(); i++) {
            char c = source.charAt(i);
            if (c == quote) {
                quote = 0;
            } else if (quote == 0 && (c == '\'' || c == '"')) {
                quote = c;
            } else if (quote != '\'' && expandsAt(source, i, quote == '"', i < lastListEnd)) {
                String lead = text.substring(0, firstWildcard < 0 ? text.length() : firstWildcard);
                return new Word(source, text + source.substring(i), Kind.DYNAMIC, lead);
            } else {
                boolean escaped = c == '\\' && escapesAt(source, i, quote);
                c = escaped ? source.charAt(++i) : c;
                if (c == '*' || c == '?' || c == '[') {
                    boolean active = quote == 0 && !escaped && (c != '[' || i < lastBracket);
                    firstWildcard = active && firstWildcard < 0 ? text.length() : firstWildcard;
                    quotedWildcard |= !active;
                }
                if (!escaped || c != '\n') {
                    text.append(c);
                }
            }
        }
        if (firstWildcard < 0) {
            return new Word(source, text.toString(), Kind.LITERAL, text.toString());
        }
        return new Word(
                source, text.toString(), quotedWildcard ? Kind.DYNAMIC : Kind.GLOB, text.substring(0, firstWildcard));
    }

    private static boolean escapesAt(String source, int i, char quote) {
        return i + 1 < source.length()
                && (quote == 0 || (quote == '"' && "$`\"\\\n".indexOf(source.charAt(i + 1)) >= 0));
    }

    private static boolean expandsAt(String source, int i, boolean quoted, boolean beforeListEnd) {
        return switch (source.charAt(i)) {
            case '`' -> true;
            case '$' -> i + 1 < source.length() && !(quoted && source.charAt(i + 1) == '"');
            case '(', '<', '>' -> !quoted;
            case '{' -> !quoted && beforeListEnd;
            case '~' ->
                !quoted && (i == 0 ? source.length() > 1 && source.charAt(1) != '/' : source.charAt(i - 1) == '=');
            default -> false;
        };
    }
}
