package dev.gyre.internal.cluster;

import dev.gyre.event.Event;
import dev.gyre.internal.journal.Entry;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far the requests of a conversation have come: a fold over its journal. It is what makes every step safe to run
 * again, wherever the last worker died. For one thread at a time.
 */
public final class Ledger {
    private final Set<String> taken = new HashSet<>();
    private @Nullable String current;
    private Mark.@Nullable Placed place;
    private TurnOptions requestOptions = TurnOptions.NONE;
    private TurnOptions turnOptions = TurnOptions.NONE;
    private int replies;
    private boolean announced;
    private boolean turnStarted;
    private boolean promptStored;

    public void apply(Entry entry) {
        if (entry instanceof Entry.TurnStarted && current != null) {
            turnStarted = true;
            turnOptions = requestOptions;
        } else if (entry instanceof Entry.Appended appended) {
            promptStored |= appended.message().id().equals(current);
        } else if (entry instanceof Entry.Replied) {
            replies++;
        } else if (entry instanceof Entry.TurnEnded) {
            current = null;
        } else {
            Mark.of(entry).ifPresent(this::apply);
        }
    }

    private void apply(Mark mark) {
        switch (mark) {
            case Mark.Taken(String requestId, TurnOptions options) -> {
                taken.add(requestId);
                current = requestId;
                requestOptions = options;
                replies = 0;
                announced = false;
                turnStarted = false;
                promptStored = false;
            }
            case Mark.Placed placed -> place = placed;
            case Mark.Shown(Event event) -> announced |= event instanceof Event.Init;
            case Mark.Closed closed -> current = null;
        }
    }

    public boolean knows(String requestId) {
        return taken.contains(requestId);
    }

    public boolean isAt(String requestId) {
        return requestId.equals(current);
    }

    public boolean isOver(String requestId) {
        return knows(requestId) && !isAt(requestId);
    }

    public Optional<Mark.Placed> place() {
        return Optional.ofNullable(place);
    }

    /** Returns the options of the last request that started a turn. */
    public TurnOptions turnOptions() {
        return turnOptions;
    }

    /** Returns whether the current request has its first event. */
    public boolean isAnnounced() {
        return announced;
    }

    public int replies() {
        return replies;
    }

    public boolean hasStartedTurn() {
        return turnStarted;
    }

    /** A turn's start and its prompt are two records, so a worker can die between them. */
    public boolean hasStoredPrompt() {
        return promptStored;
    }
}
