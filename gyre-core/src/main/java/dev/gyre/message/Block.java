package dev.gyre.message;

import dev.gyre.internal.support.Texts;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One piece of a message. The JSON that a block holds is shared, not copied: treat it as read-only.
 *
 * <p>What only one provider understands is tagged with that provider, and is sent to no other.
 */
public sealed interface Block {
    static Text text(String text) {
        return new Text(text, null);
    }

    /** Returns whether this is the model's reasoning, which a provider may have signed over all that precedes it. */
    default boolean isReasoning() {
        return this instanceof Thinking || (this instanceof Native block && block.reasoning());
    }

    /** Prose. Lone surrogates are replaced. */
    record Text(String text, @Nullable Extras extras) implements Block {
        public Text {
            text = Texts.wellFormed(text);
        }
    }

    /** A JPEG, PNG, GIF or WebP image, in base64. */
    record Image(String mediaType, String data) implements Block {}

    /** A PDF, in base64. */
    record Document(String mediaType, String data) implements Block {}

    /** Reasoning: its readable text, which may be empty, and the opaque proof that its provider wants back. */
    record Thinking(String provider, String text, String signature) implements Block {}

    /** The model's request to run a tool. */
    record ToolCall(
            String id,
            String name,
            ObjectNode input,
            @Nullable Extras extras) implements Block {
        public ToolCall(String id, String name, ObjectNode input) {
            this(id, name, input, null);
        }
    }

    /** The answer to a {@link ToolCall}. */
    record ToolResult(String callId, List<Block> content, boolean isError) implements Block {
        public ToolResult {
            content = List.copyOf(content);
        }

        public String text() {
            return Message.textOf(content);
        }
    }

    /** A block that Gyre does not know, kept whole for its provider. */
    record Native(String provider, ObjectNode json, boolean reasoning) implements Block {}

    /** Fields of a known block that only its provider understands, such as citations. */
    record Extras(String provider, ObjectNode fields) {}
}
