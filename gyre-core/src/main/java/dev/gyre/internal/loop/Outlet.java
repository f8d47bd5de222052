package dev.gyre.internal.loop;

import dev.gyre.event.Event;

/** Where a turn's events go. */
public interface Outlet {
    /** Sends an event, waiting if the reader is far behind. Thread-safe. */
    void emit(Event event);

    /** Returns whether anybody wants the pieces of a reply as they arrive. */
    boolean wantsPartials();

    /**
     * Waits until the reader has handled every event and asks for more. The loop calls this before it spends money or
     * changes anything, so a turn whose reader has walked away does neither.
     */
    void awaitReader();
}
