package dev.gyre.extension;

import dev.gyre.message.Block;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A slash command.
 *
 * @param name without its slash
 * @param remoteSafe whether input that is marked as remote may use it
 */
public record Command(String name, String description, String argumentHint, boolean remoteSafe, Handler handler) {
    /** Carries out a command. A {@code GyreException} ends the turn with its message. */
    @FunctionalInterface
    public interface Handler {
        Outcome run(String arguments);
    }

    /** What a command comes to. */
    public sealed interface Outcome {}

    /** An answer that needs no model. */
    public record Output(String text) implements Outcome {}

    /**
     * A prompt to send in the command's place.
     *
     * @param model for this turn, or null for the conversation's
     * @param allow rules that hold for this turn
     * @param deny rules that hold for this turn
     */
    public record Expansion(List<Block> content, @Nullable String model, List<String> allow, List<String> deny)
            implements Outcome {
        public Expansion(String text) {
            this(List.of(Block.text(text)), null, List.of(), List.of());
        }
    }
}
