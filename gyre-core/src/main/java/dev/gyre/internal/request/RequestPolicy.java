package dev.gyre.internal.request;

import dev.gyre.model.Model;
import dev.gyre.model.ModelOptions;
import org.jspecify.annotations.Nullable;

/**
 * How a turn asks its model.
 *
 * @param fallback takes over for the rest of the turn if the model is overloaded, missing or refuses
 * @param maxTokens the output limit, which the model's own and the budget may lower
 */
public record RequestPolicy(
        Model model, @Nullable Model fallback, ModelOptions options, int maxTokens, int maxRetries, Budget budget) {
    public RequestPolicy withModel(Model other) {
        return new RequestPolicy(other, fallback, options, maxTokens, maxRetries, budget);
    }
}
