package dev.gyre.internal.mcp.client;

import java.time.Duration;

/** A time limit that several waits share. */
public record Deadline(long startNanos, Duration limit) {
    public static Deadline in(Duration limit) {
        return new Deadline(System.nanoTime(), limit);
    }

    Duration left() {
        Duration left = limit.minusNanos(System.nanoTime() - startNanos);
        return left.isNegative() ? Duration.ZERO : left;
    }
}
