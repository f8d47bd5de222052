package dev.gyre.model;

import dev.gyre.cost.Prices;
import org.jspecify.annotations.Nullable;

/**
 * What the engine must know of a model.
 *
 * @param name the name that selects it, with its provider unless that is Anthropic: {@code ollama/qwen3}
 * @param provider the tag on the blocks that only this model's API understands
 * @param window the tokens that prompt and output may take together
 * @param prices null if they are not known
 * @param defersTools whether its API can hold back a tool's definition until a result refers to it
 */
public record ModelInfo(
        String name,
        String provider,
        int window,
        int maxOutput,
        @Nullable Prices prices,
        boolean defersTools) {}
