package dev.gyre.internal.permission;

import dev.gyre.internal.file.Wildcard;

/** A rule's command: {@code *} is any text, and a final {@code " *"} or {@code ":*"} is any arguments, or none. */
final class CommandPattern {
    private final String pattern;
    private final String withoutArguments;
    private final String lead;
    private final boolean exact;
    private final boolean spansCommands;

    CommandPattern(String specifier) {
        boolean prefix = specifier.endsWith(":*") || specifier.endsWith(" *");
        this.withoutArguments =
                prefix ? specifier.substring(0, specifier.length() - 2).stripTrailing() : specifier;
        this.pattern = prefix ? withoutArguments + " *" : specifier;
        int star = pattern.indexOf('*');
        while (star > 0 && pattern.charAt(star - 1) == '\\') {
            star = pattern.indexOf('*', star + 1);
        }
        this.exact = star < 0;
        this.spansCommands = pattern.contains("|")
                || pattern.contains("&")
                || pattern.contains(";")
                || pattern.contains(">")
                || pattern.contains("<")
                || pattern.contains("$(")
                || pattern.contains("`");
        String start = exact ? pattern : pattern.substring(0, star);
        this.lead = start.replace("\\*", "*").stripTrailing();
    }

    /** Writes the rule that matches this command and no other. */
    static String exactRule(String command) {
        return "Bash("
                + command.strip().replace("*", "\\*").replace("\\(", "\\\\(").replace("\\)", "\\\\)") + ")";
    }

    boolean isExact() {
        return exact;
    }

    /** Whether the pattern speaks of several commands or a redirection, as {@code curl * | sh} does. */
    boolean spansCommands() {
        return spansCommands;
    }

    boolean matches(String command) {
        return command.startsWith(lead)
                && (Wildcard.TEXT.matches(pattern, command) || Wildcard.TEXT.matches(withoutArguments, command));
    }

    /** Whether a command could match, of which only the start is known. */
    boolean mayMatch(String start) {
        String separator = pattern.startsWith(" ", lead.length()) ? " " : "";
        return !spansCommands && (lead.startsWith(start) || (!exact && start.startsWith(lead + separator)));
    }
}
