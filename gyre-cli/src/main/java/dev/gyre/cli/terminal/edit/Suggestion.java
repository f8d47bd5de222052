package dev.gyre.cli.terminal.edit;

/**
 * What a word could be completed to.
 *
 * @param text replaces the word
 */
public record Suggestion(String text, String description) {
    /** A folder is left open, so that its content is offered next. */
    String completion() {
        return text.endsWith("/") ? text : text + " ";
    }
}
