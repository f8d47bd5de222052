package dev.gyre.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** Follows processes that write their ids to a file, one a line. */
public final class Pids {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private Pids() {}

    /** Waits until the file lists that many processes. */
    public static List<String> await(Path file, int count) throws Exception {
        until(() -> Files.exists(file) && Files.readAllLines(file).size() >= count, count + " ids in " + file);
        return Files.readAllLines(file);
    }

    public static void assertEnd(List<String> pids) throws Exception {
        for (String pid : pids) {
            until(() -> !isRunning(pid), "the end of process " + pid);
        }
    }

    /** A zombie does not count: in a container, nothing may ever collect it. */
    public static boolean isRunning(String pid) throws IOException {
        Process ps = new ProcessBuilder("ps", "-o", "stat=", "-p", pid).start();
        String state = new String(ps.getInputStream().readAllBytes(), UTF_8).strip();
        return !state.isEmpty() && !state.startsWith("Z");
    }

    public static void until(Callable<Boolean> condition, String what) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("Gave up waiting for " + what);
            }
            Thread.sleep(20);
        }
    }
}
