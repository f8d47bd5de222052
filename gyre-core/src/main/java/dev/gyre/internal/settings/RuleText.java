package dev.gyre.internal.settings;

import dev.gyre.error.GyreException;

/**
 * A permission rule taken apart: {@code Tool} or {@code Tool(specifier)}. The syntax belongs with the settings, since a
 * file with a malformed rule is a malformed file.
 *
 * @param specifier empty for a rule that names only a tool
 */
public record RuleText(String text, String tool, String specifier) {
    /** Reads a rule, or throws a {@link GyreException} that says what is wrong with it. */
    public static RuleText parse(String rule) {
        // A command copied from a web page may have no-break spaces, and would then never match.
        String text = (rule.contains("Bash(") ? rule.replace('\u00a0', ' ') : rule).strip();
        int open = text.indexOf('(');
        String tool = open < 0 ? text : text.substring(0, open).strip();
        if (!isToolName(tool)) {
            throw malformed(text, "it must start with one tool's name");
        }
        if (open < 0) {
            return new RuleText(text, tool, "");
        }
        if (!text.endsWith(")")) {
            throw malformed(text, "it must end with a closing parenthesis");
        }
        String specifier = text.substring(open + 1, text.length() - 1)
                .replace("\\(", "(")
                .replace("\\)", ")")
                .strip();
        if (specifier.isEmpty() || specifier.indexOf('\0') >= 0) {
            throw malformed(text, "its parentheses hold no pattern");
        }
        if (tool.equalsIgnoreCase("WebFetch") && !specifier.equals("*") && specifier.matches("[^:]*|https?://.*|.*:")) {
            throw malformed(text, "write the host as WebFetch(domain:example.com)");
        }
        return new RuleText(text, tool, specifier.equals("*") ? "" : specifier);
    }

    private static boolean isToolName(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (!Character.isLetterOrDigit(name.charAt(i)) && "_-.*:".indexOf(name.charAt(i)) < 0) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    private static GyreException malformed(String rule, String why) {
        return new GyreException("Malformed permission rule '" + rule + "': " + why + ".");
    }
}
