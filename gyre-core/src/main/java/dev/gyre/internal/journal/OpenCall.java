package dev.gyre.internal.journal;

import dev.gyre.message.Block;

/** A call of the last reply that has no result yet. */
public record OpenCall(Block.ToolCall call, Stage stage) {
    /** How far a call has come. */
    public enum Stage {
        WAITING,
        /** Its input did not arrive whole, so it must not run. */
        BROKEN,
        /** The host was asked, and its answer is not recorded. */
        ASKED,
        /** It began to run. Unless it is running now, its outcome is unknown. */
        STARTED
    }
}
