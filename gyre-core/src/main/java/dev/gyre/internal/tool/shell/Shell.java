package dev.gyre.internal.tool.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.output.Capture;
import dev.gyre.internal.process.ChildProcess;
import dev.gyre.internal.process.Launch;
import dev.gyre.internal.process.Programs;
import dev.gyre.internal.process.Pump;
import dev.gyre.tool.Access;
import dev.gyre.tool.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A bash that runs one command. It reads the folder and the command from its input, so it can be started before either
 * is known, and no limit on the length or the encoding of arguments applies.
 *
 * <p>The command's two output streams share the stdout pipe, which keeps their order. The stderr pipe carries only what
 * went wrong before the command began, then a NUL and the folder that it ended in. For one thread.
 */
final class Shell {
    /** All on one line, so that line numbers in error messages are those of the command. */
    private static final String SCRIPT = "IFS= read -r -d '' _gyre && IFS= read -r -d '' _gyre_command || exit; "
            + "exec </dev/null 99>&2 2>&1; cd -P -- \"$_gyre\" || exit; unset OLDPWD _gyre; SECONDS=0; "
            + "eval -- \"$_gyre_command\" 99>&-; "
            + "{ _gyre=$?; builtin set +ex; builtin trap - DEBUG ERR; builtin printf '\\0'; builtin pwd -P; }"
            + " >&99 2>/dev/null; builtin exit $_gyre";

    /** How long the output of a killed command may take to arrive. */
    private static final Duration LAST_OUTPUT = Duration.ofMillis(30);

    /** Why a command is over. */
    enum Cause {
        EXITED,
        TIMED_OUT,
        INTERRUPTED
    }

    /**
     * @param exitCode meaningful only if it exited
     * @param folder where it ended, unless it left through {@code exit} or {@code exec}, or was killed
     * @param outputOpen whether something that it started still holds its output
     */
    record Ending(Cause cause, int exitCode, @Nullable String folder, boolean outputOpen) {
        boolean succeeded() {
            return cause == Cause.EXITED && exitCode == 0;
        }
    }

    private final ChildProcess child;
    private final Capture capture;
    private final Pump pump;
    private final Runnable release;

    /**
     * Hands a command to a process that was started from {@link #launch}.
     *
     * @param release is run when the command is over
     */
    Shell(ChildProcess child, Access.Command command, Capture capture, Runnable release) {
        this.release = release;
        this.child = child;
        this.capture = capture;
        this.pump = Pump.start(child.stdout(), capture::write);
        // A shell that failed to start takes no input. Its exit code and its complaint are reported as any other.
        child.finishInput(String.join("\0", command.folder().toString(), command.command(), "")
                .getBytes(UTF_8));
    }

    static Launch launch(Map<String, String> environment) {
        Path bash = Programs.find("bash", environment)
                .orElseThrow(() -> new ToolException("bash is not installed, so no command can run."));
        return new Launch(List.of(bash.toString(), "--norc", "-c", SCRIPT, "bash"), Path.of("/"), environment);
    }

    /** Waits for the command. At the limit, or on an interrupt, which stays set, its whole tree is ended. */
    Ending await(Duration limit) {
        return await(limit, false);
    }

    /** Also waits for whatever the command started that still holds its output, as in {@code server &}. */
    Ending awaitAll(Duration limit) {
        return await(limit, true);
    }

    private Ending await(Duration limit, boolean all) {
        long start = System.nanoTime();
        try {
            OptionalInt exitCode = child.await(limit);
            if (exitCode.isEmpty() || (all && !pump.awaitEnd(limit.minusNanos(System.nanoTime() - start)))) {
                child.terminate();
                pump.drain();
                return new Ending(Cause.TIMED_OUT, -1, null, false);
            }
            boolean outputOpen = !pump.drain();
            return new Ending(Cause.EXITED, exitCode.getAsInt(), readReport(), outputOpen);
        } catch (InterruptedException e) {
            child.kill();
            awaitLastOutput();
            return new Ending(Cause.INTERRUPTED, -1, null, false);
        } finally {
            release.run();
        }
    }

    private void awaitLastOutput() {
        try {
            pump.awaitEnd(LAST_OUTPUT);
        } catch (InterruptedException again) {
            // The caller is in a hurry, and gets what has arrived.
        }
        Thread.currentThread().interrupt();
    }

    /** Adds the shell's own complaints to the output, and returns the folder that it reported. */
    private @Nullable String readReport() {
        String report;
        try (InputStream stderr = child.stderr()) {
            report = new String(stderr.readNBytes(stderr.available()), UTF_8); // a subshell may still hold the pipe
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        int mark = report.indexOf('\0');
        byte[] complaints = (mark < 0 ? report : report.substring(0, mark)).getBytes(UTF_8);
        capture.write(complaints, complaints.length);
        return mark >= 0 && report.startsWith("/", mark + 1) && report.endsWith("\n")
                ? report.substring(mark + 1, report.length() - 1)
                : null;
    }
}
