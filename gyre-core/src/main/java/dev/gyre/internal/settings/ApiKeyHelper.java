package dev.gyre.internal.settings;

import dev.gyre.error.GyreException;
import dev.gyre.internal.process.Completion;
import dev.gyre.internal.process.Launch;
import dev.gyre.internal.process.Processes;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Runs the command that prints a model's key. Its standard output is a secret, so no message quotes it. */
final class ApiKeyHelper implements Callable<String> {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final int MAX_BYTES = 64 * 1024;

    private final String command;
    private final Workspace workspace;

    ApiKeyHelper(String command, Workspace workspace) {
        this.command = command;
        this.workspace = workspace;
    }

    @Override
    public String call() throws InterruptedException {
        // It keeps the cloud credentials that commands lose, since fetching a key from a vault takes them.
        Launch launch = Launch.ofShell(command, workspace.folder(), workspace.environment());
        Completion done;
        try (Processes processes = new Processes()) {
            done = processes.run(launch, new byte[0], LIMIT, MAX_BYTES);
        }
        if (!done.succeeded()) {
            String how = done.timedOut() ? "ran for over two minutes" : "exited with " + done.exitCode();
            throw new GyreException(("apiKeyHelper " + how + ". " + Texts.brief(done.stderr(), 300)).strip());
        }
        String key = done.stdout().strip();
        if (key.lines().count() != 1 || done.stdout().length() >= MAX_BYTES) {
            throw new GyreException("apiKeyHelper must print the key alone, on one line.");
        }
        return key;
    }
}
