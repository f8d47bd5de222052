package dev.gyre.internal.undo;

import dev.gyre.session.SessionStore;
import java.util.concurrent.TimeUnit;

/** Applies the retention unasked: once an hour among all who share a store, and sooner after much was copied. */
record Housekeeping(SessionStore store, Copies copies, UndoSettings settings) {
    private static final String LAST_RUN = "last-pruned";
    private static final long BYTES_BETWEEN_RUNS = 128L << 20;

    void runIfDue() {
        String hour = Long.toString(TimeUnit.MILLISECONDS.toHours(System.currentTimeMillis()));
        if (!copies.labelled(LAST_RUN).orElse("").equals(hour)) {
            settings.retention().applyTo(store);
            if (!Thread.currentThread().isInterrupted()) {
                copies.label(LAST_RUN, hour);
            }
        }
    }

    void runIfMuchWasCopied() {
        if (copies.added().get() > BYTES_BETWEEN_RUNS) {
            copies.added().set(0);
            settings.retention().applyTo(store);
        }
    }
}
