package dev.gyre.testkit;

/**
 * How a request's prompt divides in the simulated cache. A token is four characters of JSON, so these figures compare
 * requests with each other and not with an invoice.
 *
 * @param written the tokens written to the cache, for any lifetime
 * @param writtenForAnHour the part of {@code written} that is kept for an hour
 */
public record Tokens(int plain, int read, int written, int writtenForAnHour) {
    private static final double READ_PRICE = 0.05;
    private static final double FIVE_MINUTE_PRICE = 1.25;
    private static final double HOUR_PRICE = 2;

    static Tokens uncached(int total) {
        return new Tokens(total, 0, 0, 0);
    }

    public int total() {
        return plain + read + written;
    }

    /** Returns the cost in plain input tokens: a read counts 0.05, a write 1.25, and a write for an hour 2. */
    public double billed() {
        return plain
                + read * READ_PRICE
                + (written - writtenForAnHour) * FIVE_MINUTE_PRICE
                + writtenForAnHour * HOUR_PRICE;
    }
}
