package dev.gyre.compaction;

import java.util.List;

/**
 * What fills a model's window. The total is the API's last count plus an estimate for what is new; its split is
 * estimated.
 *
 * @param tokens the size of the context
 * @param window the model's, or the smaller one that its API has reported
 * @param threshold the size at which the window counts as full
 * @param summarises whether a summary is made there
 * @param categories those that are not {@link Kind#DEFERRED} add up to the window, unless it overflows
 * @param tools the size of each tool's definition
 */
public record ContextUsage(
        String model,
        long tokens,
        long window,
        long threshold,
        boolean summarises,
        List<Category> categories,
        List<Category> tools) {
    public ContextUsage {
        categories = List.copyOf(categories);
        tools = List.copyOf(tools);
    }

    /** A named share of the window. */
    public record Category(String name, long tokens, Kind kind) {}

    /** How a category takes up the window. */
    public enum Kind {
        USED,
        FREE,
        /** Held back for the next reply and its results. */
        BUFFER,
        /** Takes no room until the model loads it. */
        DEFERRED
    }

    /** Returns the used share of the window, from 0 to 100. */
    public double percentage() {
        return 100.0 * tokens / window;
    }
}
