package dev.gyre.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a model is asked. A model leaves out what it does not support, rather than send a request that is refused.
 *
 * @param effort null for the model's default
 * @param idleLimit how long the server may stay silent
 * @param advisor the name of a model that the main one may consult
 * @param webSearch whether to offer the provider's own search tool
 */
public record ModelOptions(
        Thinking thinking,
        @Nullable Effort effort,
        boolean stream,
        Caching caching,
        Duration idleLimit,
        List<String> betas,
        @Nullable TaskBudget taskBudget,
        boolean fast,
        @Nullable String advisor,
        boolean webSearch) {

    /** How long the provider is asked to keep the prompt. */
    public enum Caching {
        OFF,
        FIVE_MINUTES,
        ONE_HOUR
    }

    /**
     * A hint to the model of how many tokens its task may take.
     *
     * @param remaining what was left at the last compaction, or null if there has been none
     */
    public record TaskBudget(long total, @Nullable Long remaining) {}

    public ModelOptions withTaskBudget(TaskBudget value) {
        return new ModelOptions(thinking, effort, stream, caching, idleLimit, betas, value, fast, advisor, webSearch);
    }
}
