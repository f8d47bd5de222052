package dev.gyre.model;

import dev.gyre.message.Block;

/** A model as one conversation uses it. It may keep what speeds up the next request, but no history of its own. */
public interface Model {
    ModelInfo info();

    /** Throws a {@code GyreException} that says what to set, if the model plainly cannot be called, as without a key. */
    default void requireReady() {}

    /**
     * Makes one attempt at a reply; the engine retries. Interrupting the thread ends the call at once and closes its
     * connection; that is reported as a {@link ModelException} of kind {@code INTERRUPTED}, with what was billed.
     */
    Reply send(ModelRequest request, Listener listener) throws ModelException;

    /** Watches a reply arrive, on the thread that called {@link #send}. It may block, which slows the stream. */
    interface Listener {
        Listener NONE = new Listener() {};

        /** Returns whether {@link #event} is of use. If not, the model need not make the events. */
        default boolean wantsEvents() {
            return false;
        }

        default void event(StreamEvent event) {}

        /** Takes each call whose input is whole and valid JSON, in order. The attempt may still fail afterwards. */
        default void call(Block.ToolCall call) {}
    }
}
