package dev.gyre.message;

import dev.gyre.internal.support.Ids;
import java.util.List;

/**
 * What a caller submits.
 *
 * @param id becomes the id of the stored message, and so the handle for rewinding to it. If the history already has a
 *     message with this id, the new one gets another.
 * @param meta whether the host wrote it for the model, rather than a person
 * @param query whether the model is asked; if not, the prompt is only stored for the next turn
 */
public record Prompt(String id, List<Block> content, boolean meta, Origin origin, boolean query) {
    /** How far the text is obeyed before the model sees it. */
    public enum Origin {
        /** Slash commands work, and {@code @path} and {@code !command} as far as the engine enables them. */
        LOCAL,
        /** It may come from a stranger: only the commands that are safe for that work, and nothing else is expanded. */
        REMOTE,
        /** Nothing is expanded. */
        LITERAL
    }

    public Prompt {
        content = List.copyOf(content);
    }

    /** Returns a person's text, with a new id and the origin {@link Origin#LOCAL}. */
    public static Prompt of(String text) {
        return of(List.of(Block.text(text)));
    }

    public static Prompt of(List<Block> content) {
        return new Prompt(Ids.next(), content, false, Origin.LOCAL, true);
    }

    public Prompt withId(String newId) {
        return new Prompt(newId, content, meta, origin, query);
    }

    /** Marks this as written by the host, so that it is never a command and is left out of transcripts. */
    public Prompt asMeta() {
        return new Prompt(id, content, true, origin, query);
    }

    /** Gives this the origin {@link Origin#REMOTE}. */
    public Prompt remote() {
        return new Prompt(id, content, meta, Origin.REMOTE, query);
    }

    /** Gives this the origin {@link Origin#LITERAL}. */
    public Prompt literal() {
        return new Prompt(id, content, meta, Origin.LITERAL, query);
    }

    /** Has this stored for the next turn, without asking the model now. */
    public Prompt withoutQuery() {
        return new Prompt(id, content, meta, origin, false);
    }

    public String text() {
        return Message.textOf(content);
    }
}
