package dev.gyre.cost;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A model's prices, in dollars per million tokens.
 *
 * @param longPrompt the prices of a request whose prompt is longer than a threshold, if they differ
 */
public record Prices(
        BigDecimal input,
        BigDecimal output,
        BigDecimal cacheRead,
        BigDecimal cacheWrite5m,
        BigDecimal cacheWrite1h,
        @Nullable Tier longPrompt) {
    private static final BigDecimal USD_PER_WEB_SEARCH = new BigDecimal("0.01");

    /** Prices that apply to the whole of a request whose prompt has more than {@code above} tokens. */
    public record Tier(long above, Prices prices) {}

    /** Returns the prices that apply to a prompt of this many tokens. */
    public Prices at(long promptTokens) {
        return longPrompt != null && promptTokens > longPrompt.above()
                ? longPrompt.prices().at(promptTokens)
                : this;
    }

    /** Returns the exact cost of one request, in dollars. */
    public BigDecimal costOf(Usage usage) {
        Prices tier = at(usage.prompt());
        return times(tier.input, usage.input())
                .add(times(tier.output, usage.output()))
                .add(times(tier.cacheRead, usage.cacheRead()))
                .add(times(tier.cacheWrite5m, usage.cacheWrite5m()))
                .add(times(tier.cacheWrite1h, usage.cacheWrite1h()))
                .movePointLeft(6)
                .add(times(USD_PER_WEB_SEARCH, usage.webSearches()));
    }

    /** Returns these prices with a surcharge, such as that of fast mode. */
    public Prices times(BigDecimal factor) {
        Tier tier = longPrompt == null
                ? null
                : new Tier(longPrompt.above(), longPrompt.prices().times(factor));
        return new Prices(
                input.multiply(factor),
                output.multiply(factor),
                cacheRead.multiply(factor),
                cacheWrite5m.multiply(factor),
                cacheWrite1h.multiply(factor),
                tier);
    }

    private static BigDecimal times(BigDecimal price, long count) {
        return price.multiply(BigDecimal.valueOf(count));
    }
}
