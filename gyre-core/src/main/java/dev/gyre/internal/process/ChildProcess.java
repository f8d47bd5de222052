package dev.gyre.internal.process;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A child that leads a process session of its own, and so stands for all that it starts. Thread-safe. */
public final class ChildProcess implements AutoCloseable {
    private static final Duration GRACE = Duration.ofMillis(500);

    private final Process process;
    private final Set<ChildProcess> siblings;

    ChildProcess(Process process, Set<ChildProcess> siblings) {
        this.process = process;
        this.siblings = siblings;
    }

    public long pid() {
        return process.pid();
    }

    public OutputStream stdin() {
        return process.getOutputStream();
    }

    public InputStream stdout() {
        return process.getInputStream();
    }

    public InputStream stderr() {
        return process.getErrorStream();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Returns the exit code, or nothing if the child still runs after the limit. */
    public OptionalInt await(Duration limit) throws InterruptedException {
        return process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS)
                ? OptionalInt.of(process.exitValue())
                : OptionalInt.empty();
    }

    /** Kills the whole tree, without waiting. It also ends what a child that has exited left behind. */
    public void kill() {
        kill(descendants());
    }

    /** Sends the tree SIGTERM, so that it can remove its lock files, and kills what is left half a second later. */
    public void terminate() {
        List<ProcessHandle> descendants = descendants();
        Watchdog.INSTANCE.signal(this, "TERM");
        awaitGrace();
        kill(descendants);
    }

    /** Closes the child's input, which asks a server to exit, and terminates the tree half a second later at most. */
    @Override
    public void close() {
        PipeThreads.EXECUTOR.execute(() -> finishInput(new byte[0])); // a blocked writer may hold the stream
        awaitGrace();
        terminate();
    }

    /** Writes the last of the child's input and closes it. Returns false if the child had stopped reading. */
    public boolean finishInput(byte[] input) {
        try (OutputStream stdin = stdin()) {
            stdin.write(input);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Called when nothing is left of the session. */
    void forget() {
        siblings.remove(this);
    }

    /** Those that began a session of their own can be found only through their parents, while these live. */
    private List<ProcessHandle> descendants() {
        return process.isAlive() ? process.descendants().toList() : List.of();
    }

    private void kill(List<ProcessHandle> descendants) {
        Watchdog.INSTANCE.end(this);
        process.toHandle().destroyForcibly(); // unlike Process's own method, this leaves the output readable
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private void awaitGrace() {
        try {
            await(GRACE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
