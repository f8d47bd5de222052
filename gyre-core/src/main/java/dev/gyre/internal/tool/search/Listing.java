package dev.gyre.internal.tool.search;

/** The window of results that a call asked for, within its result limit. For one thread. */
final class Listing {
    /** Kept free for the notes that follow. */
    private static final int RESERVE = 600;

    private final StringBuilder text = new StringBuilder();
    private final long offset;
    private final long limit;
    private final int room;
    private long passed;
    private long shown;
    private boolean full;

    /** A limit of 0 is none. */
    Listing(long offset, long limit, int resultLimit) {
        this.offset = offset;
        this.limit = limit == 0 ? Long.MAX_VALUE : limit;
        this.room = Math.max(1, resultLimit - RESERVE);
    }

    /** Returns whether the next result comes before the window, and if so counts it. */
    boolean skips() {
        boolean before = passed < offset;
        passed += before ? 1 : 0;
        return before;
    }

    /** Returns how many more results are worth finding: one more than can be shown, to learn whether more follow. */
    int wanted() {
        return (int) Math.min(limit - shown, room) + 1;
    }

    /** Adds a result of one or more lines, unless the window is full. */
    void add(String result) {
        full |= shown == limit || (shown > 0 && text.length() + result.length() > room);
        if (!full) {
            text.append(shown++ == 0 ? "" : "\n").append(result);
        }
    }

    boolean isFull() {
        return full;
    }

    String text() {
        if (shown == 0 && passed > 0) {
            return "[There are only " + passed + " results.]";
        }
        return full ? text + "\n[More follows: offset=" + (offset + shown) + "]" : text.toString();
    }
}
