package dev.gyre.mcp;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A server's question to the user: a form to fill in, or a web page to visit.
 *
 * @param schema of the form, or null for a page
 * @param url of the page, as the server wrote it, or null for a form. Gyre never opens it.
 * @param id by which the server knows the visit, if it gave one
 */
public record Elicitation(
        String server,
        String message,
        @Nullable JsonNode schema,
        @Nullable String url,
        @Nullable String id) {

    /** Puts questions to the user. It may block for long, and is interrupted if the answer is no longer needed. */
    @FunctionalInterface
    public interface Callback {
        /** If it throws, the server hears that the question was cancelled. */
        Answer ask(Elicitation question) throws Exception;
    }

    /** What the user did. */
    public enum Action {
        ACCEPT,
        DECLINE,
        CANCEL
    }

    /**
     * The user's answer.
     *
     * @param content the values of an accepted form
     */
    public record Answer(Action action, @Nullable ObjectNode content) {
        /** The user agrees to visit the page. */
        public static final Answer ACCEPT = new Answer(Action.ACCEPT, null);

        public static final Answer DECLINE = new Answer(Action.DECLINE, null);
        public static final Answer CANCEL = new Answer(Action.CANCEL, null);

        public static Answer accept(ObjectNode content) {
            return new Answer(Action.ACCEPT, content);
        }
    }
}
