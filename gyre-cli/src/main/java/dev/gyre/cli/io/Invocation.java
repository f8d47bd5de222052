package dev.gyre.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.Gyre;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * What one run of the command has around it.
 *
 * @param out buffered, so it must be flushed
 * @param ownsProcess whether the streams are the process's own, and its signals are meant for this run
 */
public record Invocation(
        Path folder,
        Map<String, String> environment,
        InputStream in,
        PrintStream out,
        PrintStream err,
        boolean ownsProcess) {
    public static final int SUCCESS = 0;
    public static final int FAILURE = 1;
    public static final int BAD_USAGE = 2;

    private static final int OUTPUT_BUFFER = 64 * 1024;

    /** Both output streams are UTF-8, whatever the locale. */
    public static Invocation ofProcess() {
        PrintStream out = new PrintStream(
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), OUTPUT_BUFFER), false, UTF_8);
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        return new Invocation(Path.of("").toAbsolutePath(), System.getenv(), System.in, out, err, true);
    }

    /** Makes the library's entry point for this environment. */
    public Gyre gyre() {
        return Gyre.builder().environment(environment).build();
    }

    /** Tells the user something, on standard error. */
    public void warn(String message) {
        err.println("gyre: " + ControlCharacters.shown(message));
    }

    /** Reports a failure in a line, with its stack trace only if it is a fault of Gyre's and GYRE_DEBUG is set. */
    public int fail(Exception failure) {
        boolean expected = failure instanceof GyreException || failure instanceof IllegalArgumentException;
        warn(expected ? String.valueOf(failure.getMessage()) : Texts.describe(failure));
        if (!expected && environment.containsKey("GYRE_DEBUG")) {
            failure.printStackTrace(err);
        }
        return FAILURE;
    }

    @Override
    public String toString() {
        return "Invocation[" + folder + "]"; // the environment holds credentials
    }
}
