package dev.gyre.internal.process;

/**
 * How a process ended.
 *
 * @param exitCode 126 or 127 if the program could not be run or found; meaningless after a time-out
 * @param truncated whether either stream was longer than its cap, and so lacks its end
 */
public record Completion(int exitCode, boolean timedOut, String stdout, String stderr, boolean truncated) {
    public boolean succeeded() {
        return !timedOut && exitCode == 0;
    }
}
