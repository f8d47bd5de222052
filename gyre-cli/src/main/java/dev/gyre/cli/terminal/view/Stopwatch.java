package dev.gyre.cli.terminal.view;

import java.time.Duration;

/** The time since something began, and the spinner that turns with it. */
final class Stopwatch {
    private static final String FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
    private static final int MILLIS_PER_FRAME = 100;

    private final long start = System.nanoTime();

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    char spinner() {
        return FRAMES.charAt(Math.floorMod(elapsed().toMillis() / MILLIS_PER_FRAME, FRAMES.length()));
    }
}
