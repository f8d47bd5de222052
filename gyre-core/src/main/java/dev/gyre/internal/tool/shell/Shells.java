package dev.gyre.internal.tool.shell;

import dev.gyre.internal.output.Capture;
import dev.gyre.internal.process.ChildEnvironment;
import dev.gyre.internal.process.ChildProcess;
import dev.gyre.internal.process.PipeThreads;
import dev.gyre.internal.process.Processes;
import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.tool.Access;
import dev.gyre.tool.ToolException;
import dev.gyre.workspace.Workspace;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts the shells of one conversation. Starting bash takes longer than most commands do, so while one command runs,
 * a spare shell is started for the next. It is let go at the end of the turn. Thread-safe.
 */
final class Shells implements AutoCloseable {
    /** Spares in the whole JVM. Beyond this many busy conversations, their memory would outweigh the time saved. */
    private static final Semaphore SPARES = new Semaphore(16);

    private record Spare(Map<String, String> environment, FutureTask<ChildProcess> child) {}

    private final Processes processes = new Processes();
    private final AtomicReference<@Nullable Spare> spare = new AtomicReference<>();
    private final Sandbox sandbox;
    private final Supplier<Map<String, String>> extraEnvironment;

    Shells(Sandbox sandbox, Supplier<Map<String, String>> extraEnvironment) {
        this.sandbox = sandbox;
        this.extraEnvironment = extraEnvironment;
    }

    Shell start(Access.Command command, Workspace workspace, Capture capture) {
        Map<String, String> environment = ChildEnvironment.of(workspace);
        environment.put("GIT_EDITOR", "true"); // nobody is there to close an editor
        environment.putAll(extraEnvironment.get());

        if (command.sandboxed()) {
            return startConfined(command, environment, capture);
        }
        // A start-up file could change or see what the running command does, so it is not read ahead.
        boolean ahead = !environment.containsKey("BASH_ENV");
        ChildProcess child = ahead ? takeSpare(environment) : null;
        if (child == null) {
            child = processes.startGated(Shell.launch(environment));
        }
        Shell shell = new Shell(child, command, capture, () -> {});
        if (ahead) {
            prepareSpare(environment);
        }
        return shell;
    }

    void releaseSpare() {
        Spare unused = claimSpare();
        if (unused != null) {
            dismiss(unused);
        }
    }

    @Override
    public void close() {
        releaseSpare();
        processes.close();
    }

    private Shell startConfined(Access.Command command, Map<String, String> environment, Capture capture) {
        Sandbox.Confinement confinement = sandbox.confine(Shell.launch(environment));
        try {
            return new Shell(processes.startGated(confinement.launch()), command, capture, confinement.release());
        } catch (RuntimeException e) {
            confinement.release().run();
            throw e;
        }
    }

    private void prepareSpare(Map<String, String> environment) {
        if (SPARES.tryAcquire()) {
            Spare next =
                    new Spare(environment, new FutureTask<>(() -> processes.startGated(Shell.launch(environment))));
            if (spare.compareAndSet(null, next)) {
                PipeThreads.EXECUTOR.execute(next.child());
            } else {
                SPARES.release();
            }
        }
    }

    private @Nullable ChildProcess takeSpare(Map<String, String> environment) {
        Spare taken = claimSpare();
        if (taken == null) {
            return null;
        }
        if (!taken.environment().equals(environment)) {
            dismiss(taken);
            return null;
        }
        try {
            ChildProcess child = taken.child().get();
            return child.isAlive() ? child : null;
        } catch (ExecutionException e) {
            return null; // starting another reports the cause, if it lasts
        } catch (InterruptedException e) {
            dismiss(taken);
            Thread.currentThread().interrupt();
            throw new ToolException("Interrupted before the command began.", e);
        }
    }

    private @Nullable Spare claimSpare() {
        Spare claimed = spare.getAndSet(null);
        if (claimed != null) {
            SPARES.release();
        }
        return claimed;
    }

    /** A shell that gets no command exits. */
    private static void dismiss(Spare unused) {
        PipeThreads.EXECUTOR.execute(() -> {
            try {
                unused.child().get().finishInput(new byte[0]);
            } catch (ExecutionException | InterruptedException e) {
                // It never started, so there is nothing to end.
            }
        });
    }
}
