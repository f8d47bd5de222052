package dev.gyre.internal.request;

import dev.gyre.model.ModelException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** How long to wait before a failed request is sent again. */
final class Backoff {
    /** A server that asks for a longer wait is not waited for. */
    static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private static final long FIRST_MILLIS = 500;
    private static final int DOUBLINGS = 6;
    private static final double JITTER = 0.25;

    private Backoff() {}

    /** Returns the server's wish, or else 0.5 s doubling to 32 s, less up to a quarter so that clients spread out. */
    static Duration before(int retry, ModelException failure) {
        Duration asked = failure.retryAfter();
        if (asked != null) {
            return asked;
        }
        long millis = FIRST_MILLIS << Math.min(retry - 1, DOUBLINGS);
        return Duration.ofMillis(
                Math.round(millis * (1 - ThreadLocalRandom.current().nextDouble(JITTER))));
    }
}
