package dev.gyre.event;

import java.util.Iterator;
import java.util.concurrent.Flow;

/**
 * One prompt and all that follows from it, as events that end with exactly one {@link Result}. Like a stream, a turn
 * starts when it is first read, and can be iterated once.
 *
 * <p>While it is iterated, the turn keeps in step with its reader: it calls the model or changes anything only when all
 * events so far have been taken. So a turn that is left in the middle does no more harm. It is cancelled when it is
 * closed, when its reader submits the next message, or when it is collected.
 */
public interface Turn extends Iterable<Event>, AutoCloseable {
    /** Returns the events. Interrupting the thread that waits for one interrupts the turn. */
    @Override
    Iterator<Event> iterator();

    /** Waits for the end of the turn, skipping the events that were not read. */
    Result result();

    /**
     * Asks for an answer in the shape of a record, and waits for it. Call this instead of reading the turn.
     *
     * @throws TurnFailedException if the turn ends without one
     * @throws IllegalArgumentException if the record has no JSON form; the turn has not started then
     * @throws IllegalStateException if the turn has already started
     */
    <T extends Record> T as(Class<T> type);

    /** Starts the turn without reading it. It pauses once 1,024 events wait to be read. */
    Turn start();

    /** Returns whether the next event can be had without waiting, which tells a printer when to flush. */
    boolean isReady();

    /** Returns the events for one reactive subscriber. The turn advances on demand, and cancelling closes it. */
    default Flow.Publisher<Event> publisher() {
        return new TurnPublisher(this);
    }

    /** Cancels the turn if it still runs, and waits until it has ended and its commands are gone. */
    @Override
    void close();
}
