package dev.gyre.temporal;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.cluster.Ledger;
import dev.gyre.internal.cluster.Mark;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Ending;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Replay;
import dev.gyre.session.SessionStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Reads a journal as a worker writes it, and picks out the events of one request. For one thread at a time. */
final class Follower {
    private final SessionStore store;
    private final String sessionId;
    private final Replay replay;
    private final Ledger ledger = new Ledger();
    private boolean stored;

    /** An event, and the position from which to pick up once it has been dealt with. */
    record Positioned(Event event, long next) {}

    Follower(SessionStore store, String sessionId) {
        this.store = store;
        this.sessionId = sessionId;
        this.replay = new Replay(store, sessionId);
    }

    boolean hasPassed(String requestId) {
        return ledger.knows(requestId);
    }

    Conversation conversation() {
        return replay.conversation();
    }

    /** Reads what is new, and returns the request's events from a position on. Its result is never left out. */
    List<Positioned> catchUp(String requestId, long from) {
        List<Positioned> found = new ArrayList<>();
        stored = stored || store.find(sessionId).isPresent();
        if (stored) {
            replay.catchUp((position, entry, events) -> {
                boolean ours = ledger.isAt(requestId);
                ledger.apply(entry);
                List<Event> all =
                        !ours ? List.of() : Mark.of(entry).map(this::eventsOf).orElse(events);
                for (int i = 0; i < all.size(); i++) {
                    Event event = all.get(i);
                    if (event instanceof Result || (position >= from && !(event instanceof Event.User))) {
                        found.add(new Positioned(event, i == all.size() - 1 ? position + 1 : position));
                    }
                }
            });
        }
        return found;
    }

    /** Returns the result of a request that left no turn in the journal. */
    Result resultOf(Mark.Closed closed) {
        Instant now = Instant.now();
        return conversation()
                .resultOutsideJournal(
                        new Entry.TurnStarted("", now, null),
                        new Entry.TurnEnded(new Ending(closed.reason(), closed.error()), now, List.of()),
                        closed.text());
    }

    private List<Event> eventsOf(Mark mark) {
        return switch (mark) {
            case Mark.Shown(Event event) -> List.of(event);
            case Mark.Closed closed -> List.of(resultOf(closed));
            case Mark.Taken next ->
                List.of(resultOf(new Mark.Closed(
                        Result.Reason.ENGINE_ERROR, "The workers gave this turn up. Their logs say why.", "")));
            case Mark.Placed placed -> List.of();
        };
    }
}
