package dev.gyre.compaction;

import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What a {@link ContextLayer} works on. It is valid during one call, and all its sizes are estimates in tokens. */
public interface ContextView {
    /** Returns the history, with the proposals of earlier layers applied. */
    List<Message> messages();

    /** Returns the index of the first message that the model has not seen. */
    int firstUnseen();

    /** Returns the index of the first message that trimming should leave whole. A step or a prompt begins there. */
    int firstRecent();

    /** Returns how large the messages may be before the window counts as full. */
    long room();

    long tokens(Message message);

    /** Returns whether the user asked for this. */
    boolean manual();

    /** Returns what the user wants a summary to dwell on, or empty text. */
    String focus();

    /** Returns what a tool or an extension has stored under a key, such as {@code todos}. */
    Optional<JsonNode> recall(String key);

    /**
     * Keeps text where the model can read it, if the proposal is applied.
     *
     * @return the file and the lines, in words for the model
     */
    String archive(String text);

    /**
     * Asks the conversation's model, under its system prompt and tools. The request is retried, billed and counted
     * against the budget, and reads the cache as far as the messages repeat the history.
     *
     * @throws ModelException also if the reply is anything but finished text
     */
    String ask(List<Message> messages) throws ModelException;
}
