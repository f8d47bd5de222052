package dev.gyre.cli;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Collects garbage when the heap has doubled. An array that is larger than the small young generation goes straight to
 * the old one, and the JVM grows that rather than collect it, up to a quarter of the machine's memory. So each edit of a
 * large file would otherwise add several times its size for good.
 */
final class HeapTrimmer {
    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final long SLACK_BYTES = 128L * 1024 * 1024;

    private HeapTrimmer() {}

    /** Runs for as long as the process does. */
    static void run() {
        long live = 0;
        while (true) {
            LockSupport.parkNanos(INTERVAL.toNanos());
            if (used() > 2 * live + SLACK_BYTES) {
                System.gc();
                live = used();
            }
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
