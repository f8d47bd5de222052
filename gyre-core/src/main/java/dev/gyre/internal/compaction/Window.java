package dev.gyre.internal.compaction;

import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * The marks on a model's window, in tokens as its API counts them.
 *
 * @param usable what is left beside the next reply
 * @param threshold where the window counts as full. What lies between it and {@code usable} takes the next results.
 */
record Window(long size, long usable, long threshold) {
    private static final String LEARNED = "compaction.window:";

    static Window of(long size, int maxTokens, CompactionSettings settings) {
        long usable = size - Math.min(maxTokens, size / 4);
        return new Window(size, usable, Math.max(1, Math.round(usable * settings.threshold())));
    }

    /** Returns the model's window, or the smaller one that its API has reported in this conversation. */
    static Window of(Conversation conversation, ModelInfo model, int maxTokens, CompactionSettings settings) {
        Optional<JsonNode> learned = conversation.recall(LEARNED.concat(model.name()));
        return of(
                learned.isPresent() ? Math.min(learned.get().longValue(), model.window()) : model.window(),
                maxTokens,
                settings);
    }

    static void learn(Journal journal, ModelInfo model, ModelException.Overflow overflow) {
        if (overflow.window() > 0) {
            journal.append(new Entry.Remembered(
                    LEARNED.concat(model.name()), JsonNodeFactory.instance.numberNode(overflow.window())));
        }
    }

    /** Returns this window, shrunk in proportion if the API has reported a smaller one. */
    Window narrowedBy(ModelException.Overflow overflow) {
        long real = overflow.window();
        return real <= 0 || real >= size
                ? this
                : new Window(
                        real,
                        Math.min(usable * real / size, real * 3 / 4),
                        Math.min(threshold * real / size, real * 2 / 3));
    }

    /** Returns where the user is warned: at 80% of the usable window if the threshold is at 90%. */
    long warning() {
        return threshold * 8 / 9;
    }

    /** Returns whether the system prompt and the tools leave too little under the threshold for a summary to help. */
    boolean isCrowdedBy(double fixedTokens) {
        return fixedTokens > threshold * 0.85;
    }

    /** Returns the size to stay under: the threshold, or as near to the window's end as a crowded one forces. */
    long ceiling(double fixedTokens) {
        return isCrowdedBy(fixedTokens) ? Math.max(usable, Math.round((fixedTokens + size) / 2)) : threshold;
    }
}
