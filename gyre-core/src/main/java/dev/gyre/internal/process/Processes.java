package dev.gyre.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The child processes of one owner. Closing it ends them, and all that they left running. Thread-safe, and free until
 * the first child starts.
 *
 * <p>A child does nothing until the watchdog knows of it: it waits for its first input, which is sent only then. If the
 * JVM dies in between, the child reads the end of its input instead, and exits.
 */
public final class Processes implements AutoCloseable {
    private static final List<String> GATE = List.of("/bin/sh", "-c", "read -r _ && exec \"$@\"", "gyre");

    private final Set<ChildProcess> children = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /**
     * Starts a child with three pipes. If its program is missing, it says so on stderr and exits with 127.
     *
     * @throws GyreException if no process can be started
     */
    public ChildProcess start(Launch launch) {
        ChildProcess child = startGated(behindGate(launch));
        openGate(child);
        return child;
    }

    /** Starts a program that is its own gate: it does nothing before its first input, and exits if there is none. */
    public ChildProcess startGated(Launch launch) {
        ChildProcess child = new ChildProcess(launch.start(), children);
        children.add(child);
        try {
            Watchdog.INSTANCE.watch(child);
            if (closed) {
                throw new GyreException("Cannot start a process: the conversation is closed.");
            }
            return child;
        } catch (RuntimeException e) {
            child.finishInput(new byte[0]);
            child.forget();
            throw e;
        }
    }

    /**
     * Runs a child to its end. At the time limit, or on an interrupt, its whole tree is killed.
     *
     * @param maxBytes how much of each output stream is kept
     */
    public Completion run(Launch launch, byte[] input, Duration limit, int maxBytes) throws InterruptedException {
        ChildProcess child = startGated(behindGate(launch));
        Head stdout = new Head(maxBytes);
        Head stderr = new Head(maxBytes);
        OptionalInt exitCode = OptionalInt.empty();
        List<Pump> pumps;
        try {
            pumps = List.of(Pump.start(child.stdout(), stdout), Pump.start(child.stderr(), stderr));
            openGate(child);
            PipeThreads.EXECUTOR.execute(() -> child.finishInput(input));
            exitCode = child.await(limit);
        } finally {
            if (exitCode.isEmpty()) {
                child.kill();
            }
        }
        for (Pump pump : pumps) {
            pump.drain();
        }
        return new Completion(
                exitCode.orElse(-1),
                exitCode.isEmpty(),
                stdout.kept.toString(UTF_8),
                stderr.kept.toString(UTF_8),
                stdout.truncated || stderr.truncated);
    }

    @Override
    public void close() {
        closed = true;
        for (ChildProcess child : children) {
            child.kill();
        }
    }

    private static Launch behindGate(Launch launch) {
        List<String> command = new ArrayList<>(GATE);
        command.addAll(launch.command());
        return new Launch(command, launch.folder(), launch.environment());
    }

    private static void openGate(ChildProcess child) {
        try {
            child.stdin().write('\n');
            child.stdin().flush();
        } catch (IOException e) {
            throw new GyreException("A child process ended before it could start its program.", e);
        }
    }

    /** Keeps the start of a stream. */
    private static final class Head implements Pump.Sink {
        private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
        private final int maxBytes;
        private volatile boolean truncated;

        Head(int maxBytes) {
            this.maxBytes = maxBytes;
        }

        @Override
        public void write(byte[] bytes, int length) {
            int room = maxBytes - kept.size();
            kept.write(bytes, 0, Math.min(room, length));
            if (length > room) {
                truncated = true;
            }
        }
    }
}
