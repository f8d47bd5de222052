package dev.gyre.message;

import dev.gyre.internal.support.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * One entry of a conversation's history. Each tool result is a user message of its own.
 *
 * @param id unique in its conversation; the handle for resuming at, or rewinding to, this message
 * @param meta whether the engine or the host wrote it for the model, rather than a person
 */
public record Message(String id, Role role, List<Block> content, boolean meta) {
    public Message {
        content = List.copyOf(content);
    }

    public static Message user(String text) {
        return new Message(Ids.next(), Role.USER, List.of(Block.text(text)), false);
    }

    public static Message assistant(String text) {
        return new Message(Ids.next(), Role.ASSISTANT, List.of(Block.text(text)), false);
    }

    /** Returns a note for the model that no person wrote. */
    public static Message note(String text) {
        return new Message(Ids.next(), Role.USER, List.of(Block.text(text)), true);
    }

    public Message withContent(List<Block> newContent) {
        return new Message(id, role, newContent, meta);
    }

    /** Returns whether a person wrote this: it is neither the model's, nor a note, nor a tool result. */
    public boolean isPrompt() {
        return role == Role.USER && !meta && blocks(Block.ToolResult.class).isEmpty();
    }

    public <B extends Block> List<B> blocks(Class<B> kind) {
        List<B> found = new ArrayList<>();
        for (Block block : content) {
            if (kind.isInstance(block)) {
                found.add(kind.cast(block));
            }
        }
        return found;
    }

    /** Returns the text blocks, a line apart. */
    public String text() {
        return textOf(content);
    }

    /** Returns the text blocks among {@code blocks}, a line apart. */
    public static String textOf(List<Block> blocks) {
        if (blocks.size() == 1 && blocks.getFirst() instanceof Block.Text only) {
            return only.text();
        }
        StringJoiner text = new StringJoiner("\n");
        for (Block block : blocks) {
            if (block instanceof Block.Text prose) {
                text.add(prose.text());
            }
        }
        return text.toString();
    }
}
