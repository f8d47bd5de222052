package dev.gyre.internal.compaction;

import dev.gyre.cost.Prices;
import dev.gyre.cost.Usage;
import dev.gyre.internal.request.Requester;
import dev.gyre.model.ModelOptions;
import java.math.BigDecimal;

/**
 * What a prompt costs to send, in millionths of a dollar. These figures steer decisions and are never billed.
 *
 * @param cached whether a later request can read what an earlier one wrote
 */
record Rates(Prices prices, boolean cached, boolean oneHour) {
    /** For a model with no known price, only the usual proportions matter. */
    private static final Prices USUAL = new Prices(
            BigDecimal.ONE, BigDecimal.valueOf(5), new BigDecimal("0.1"), new BigDecimal("1.25"), BigDecimal.TWO, null);

    static Rates of(Requester requester) {
        Prices prices = requester.model().prices();
        ModelOptions.Caching caching = requester.options().caching();
        return new Rates(
                prices == null || prices.input().signum() == 0 ? USUAL : prices,
                caching != ModelOptions.Caching.OFF,
                caching == ModelOptions.Caching.ONE_HOUR);
    }

    /** Returns the cost of a prompt of which {@code fresh} tokens are not in the cache. */
    double of(long tokens, long fresh) {
        Prices tier = prices.at(tokens);
        double input = tier.input().doubleValue();
        if (!cached) {
            return tokens * input;
        }
        double write = Math.max(input, (oneHour ? tier.cacheWrite1h() : tier.cacheWrite5m()).doubleValue());
        return (tokens - fresh) * tier.cacheRead().doubleValue() + fresh * write;
    }

    /** Returns what the input of all these requests came to. */
    double spentOn(Usage usage) {
        return of(1, 0) * usage.cacheRead() + of(1, 1) * (usage.prompt() - usage.cacheRead());
    }
}
