package dev.gyre.internal.worker;

import dev.gyre.event.Event;
import dev.gyre.extension.Extension;
import dev.gyre.internal.cluster.Ledger;
import dev.gyre.internal.cluster.Mark;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Stores the events that a client needs and the engine does not store, with one {@link Event.Init} first. */
final class Announcer implements Extension {
    private final Hold hold;
    private final Queue<Mark> early = new ConcurrentLinkedQueue<>();

    Announcer(Hold hold) {
        this.hold = hold;
    }

    @Override
    public void observe(Event event) {
        if (!hold.isLost()) {
            Mark.showing(event).ifPresent(mark -> store(mark, event instanceof Event.Init));
        }
    }

    private void store(Mark mark, boolean isFirst) {
        boolean announced = hold.ledger(Ledger::isAnnounced);
        if (!isFirst) {
            early.add(mark);
        } else if (!announced) {
            hold.append(mark.toEntry());
        }
        if (isFirst || announced) {
            for (Mark next; (next = early.poll()) != null; ) {
                hold.append(next.toEntry());
            }
        }
    }
}
