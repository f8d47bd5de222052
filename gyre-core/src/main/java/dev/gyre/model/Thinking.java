package dev.gyre.model;

/** How much a model thinks. A model that lacks the form asked for uses its nearest one. */
public sealed interface Thinking {
    /** The model decides, where it can; a model that needs a budget does not think. */
    Thinking ADAPTIVE = new Adaptive();

    Thinking DISABLED = new Disabled();

    static Thinking budget(int tokens) {
        return tokens == 0 ? DISABLED : new Budget(tokens);
    }

    /** See {@link #ADAPTIVE}. */
    record Adaptive() implements Thinking {}

    /** As little as the model allows. */
    record Disabled() implements Thinking {}

    /** Up to a number of tokens. */
    record Budget(int tokens) implements Thinking {
        public Budget {
            if (tokens < 0) {
                throw new IllegalArgumentException("A thinking budget cannot be negative: " + tokens);
            }
        }
    }
}
