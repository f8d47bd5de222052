package dev.gyre.cli.print;

import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.StandardStreams;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Joins the prompt argument with the text that is piped in, as in {@code cat log | gyre -p explain}. */
public final class PromptInput {
    private static final int MAX_BYTES = 16 * 1024 * 1024;
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Invocation invocation;
    private volatile boolean arriving;

    public PromptInput(Invocation invocation) {
        this.invocation = invocation;
    }

    public String read(Optional<String> argument) {
        String piped =
                invocation.ownsProcess() && StandardStreams.inputIsDevice() ? "" : readPiped(argument.isPresent());
        String prompt = (argument.orElse("") + "\n\n" + piped).strip();
        if (prompt.isEmpty()) {
            throw new Flags.UsageException("There is no prompt. Give it right after -p, or on standard input.");
        }
        return prompt;
    }

    /**
     * A pipe is read to its end however long that takes, as the program before it may be slow. A silent socket is what
     * Node.js gives a child that it has nothing to send, so that is not waited for.
     */
    private String readPiped(boolean optional) {
        FutureTask<byte[]> reading = new FutureTask<>(this::readAll);
        Thread.ofPlatform().daemon().name("gyre-stdin").start(reading);
        try {
            try {
                return Texts.ofFile(reading.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
            } catch (TimeoutException slow) {
                if (optional && !arriving && StandardStreams.inputIsSocket()) {
                    invocation.warn(
                            "Nothing came on standard input in " + PATIENCE.toSeconds() + " s; going on without it.");
                    return "";
                }
                invocation.warn("Waiting for the end of standard input. If there is none, add < /dev/null.");
                return Texts.ofFile(reading.get());
            }
        } catch (ExecutionException | InterruptedException e) {
            throw new GyreException("Cannot read standard input: " + Texts.describe(e), e);
        }
    }

    private byte[] readAll() throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        all.write(invocation.in().readNBytes(1));
        arriving = true;
        all.write(invocation.in().readNBytes(MAX_BYTES));
        if (all.size() > MAX_BYTES) {
            throw new GyreException(
                    "it is over " + (MAX_BYTES >> 20) + " MB. Put it in a file, and name the file in the prompt.");
        }
        return all.toByteArray();
    }
}
