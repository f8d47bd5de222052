package dev.gyre.compaction;

import dev.gyre.message.Splice;
import dev.gyre.model.ModelException;
import java.util.List;

/**
 * One way to make the context smaller. A layer only proposes: the engine decides when to ask, checks that no call is
 * parted from its result, drops the reasoning that the change voids, and journals the change.
 *
 * <p>One instance may serve many conversations at once. A layer that throws is passed over with a warning.
 */
public interface ContextLayer {
    /** When a layer is asked. Layers of one stage are asked in the order of their list. */
    enum Stage {
        /** Before each request. It may change only what the model has not seen yet, so it costs no cache. */
        ENTRY,
        /** Now and then. The proposals of this stage are applied together, if they pay or the window is full. */
        TRIM,
        /** When trimming leaves too much, and for {@code /compact}. Only the first that proposes something counts. */
        SUMMARY,
        /** As the last resort, and for {@code /force-snip}. */
        SNIP;

        /** Returns whether whole steps leave the history at this stage. */
        public boolean isBoundary() {
            return this == SUMMARY || this == SNIP;
        }
    }

    /** Returns the word that events report, and that turns it off under {@code compaction} in the settings. */
    String name();

    Stage stage();

    /**
     * Returns the changes to {@link ContextView#messages}, which must not overlap, or none.
     *
     * @throws ModelException if a request of its own failed
     */
    List<Splice> propose(ContextView context) throws ModelException;
}
