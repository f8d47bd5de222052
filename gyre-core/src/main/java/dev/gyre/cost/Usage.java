package dev.gyre.cost;

/** Counted tokens. The four kinds of input do not overlap. */
public record Usage(long input, long output, long cacheRead, long cacheWrite5m, long cacheWrite1h, long webSearches) {
    public static final Usage NONE = new Usage(0, 0, 0, 0, 0, 0);

    public Usage plus(Usage other) {
        return new Usage(
                input + other.input,
                output + other.output,
                cacheRead + other.cacheRead,
                cacheWrite5m + other.cacheWrite5m,
                cacheWrite1h + other.cacheWrite1h,
                webSearches + other.webSearches);
    }

    public long cacheWrite() {
        return cacheWrite5m + cacheWrite1h;
    }

    /** Returns the size of the prompt: all input, cached or not. */
    public long prompt() {
        return input + cacheRead + cacheWrite();
    }
}
