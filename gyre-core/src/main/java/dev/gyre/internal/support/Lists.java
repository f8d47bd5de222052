package dev.gyre.internal.support;

import dev.gyre.error.GyreException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits lists that are written as one text. A bracket after a backslash does not count, and no item is empty. */
public final class Lists {
    /** Commas and white space. */
    public static final String ANY_SEPARATOR = ", \t\r\n";

    private static final String NEXT_RULE = "\\)[,\\s]+[\\w*-]+\\(";

    private Lists() {}

    /**
     * Splits permission rules or names outside parentheses, as in {@code Read, Bash(git add *)}.
     *
     * @throws GyreException if a parenthesis that is left open may have swallowed the next rule
     */
    public static List<String> ofRules(String text) {
        List<String> rules = split(text, ANY_SEPARATOR, '(', ')');
        String last = rules.isEmpty() ? "" : rules.getLast();
        boolean isOpen = split(last + " x", " ", '(', ')').size() == 1; // it swallows even a word that is added
        if (isOpen && Pattern.compile(NEXT_RULE).matcher(last).find()) {
            throw new GyreException("A parenthesis is left open in `" + Texts.brief(last, 200)
                    + "`, so it is not clear where a rule ends. Write one that is part of a command as \\(.");
        }
        return rules;
    }

    /** Splits globs at any of the separators outside braces, as in {@code *.md,*.{c,h}}. */
    public static List<String> ofGlobs(String text, String separators) {
        return split(text, separators, '{', '}');
    }

    private static List<String> split(String text, String separators, char open, char close) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || (depth == 0 && separators.indexOf(text.charAt(i)) >= 0)) {
                if (i > start) {
                    items.add(text.substring(start, i));
                }
                start = i + 1;
            } else if (!text.startsWith("\\", i - 1)) {
                depth += text.charAt(i) == open ? 1 : text.charAt(i) == close && depth > 0 ? -1 : 0;
            }
        }
        return items;
    }
}
