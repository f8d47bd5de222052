package dev.gyre.cli.io;

import dev.gyre.internal.support.Texts;
import org.jline.utils.Signals;

/**
 * Ties an engine to the process's signals. SIGINT interrupts the turn, which still reports its result. SIGTERM and
 * SIGHUP close the engine, which ends its commands and runs its last hooks, and nothing more is printed.
 */
public final class Lifetime {
    private volatile boolean terminating;

    public Lifetime(Invocation invocation, AutoCloseable onTermination, Runnable onInterrupt) {
        if (invocation.ownsProcess()) {
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(() -> terminate(invocation, onTermination), "gyre-shutdown"));
            // Registering is slow. Until it is done, SIGINT ends the process as SIGTERM does.
            Thread.ofPlatform().daemon().name("gyre-signals").start(() -> Signals.register("INT", onInterrupt));
        }
    }

    public boolean isTerminating() {
        return terminating;
    }

    private void terminate(Invocation invocation, AutoCloseable resource) {
        terminating = true;
        try {
            resource.close();
        } catch (Exception failure) {
            invocation.warn(Texts.describe(failure));
        }
    }
}
