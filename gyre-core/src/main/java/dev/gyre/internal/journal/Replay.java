package dev.gyre.internal.journal;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.session.SessionStore;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/**
 * Folds a stored journal, one record at a time. It can be caught up again and again, so it also serves a reader that
 * follows a session which another process writes. For one thread.
 */
public final class Replay {
    private final SessionStore store;
    private final String sessionId;
    private final Set<Long> damaged = new TreeSet<>();
    /** The positions that rewinds have undone. */
    private final BitSet undone = new BitSet();

    private Conversation conversation;
    private long position;
    private boolean undidMore;
    /** How many records were damaged when a reply was last read, and when the loss was last made up for. */
    private int damagedAtReply;

    private int damagedAtRepair;

    /** Takes each event that the journal gives rise to. */
    @FunctionalInterface
    public interface Listener {
        void accept(long position, Entry entry, List<Event> events);
    }

    public Replay(SessionStore store, String sessionId) {
        this.store = store;
        this.sessionId = sessionId;
        this.conversation = new Conversation(sessionId);
    }

    /** Reads a whole session, with no hold on it. */
    public static Replay of(SessionStore store, String sessionId) {
        Replay replay = new Replay(store, sessionId);
        replay.catchUp((position, entry, events) -> {});
        return replay;
    }

    /** Hands over every intact entry, undone ones too, with its position. */
    public static void scan(SessionStore store, String sessionId, BiConsumer<Long, Entry> reader) {
        store.read(sessionId, 0, (position, record) -> {
            EntryJson.read(record).ifPresent(entry -> reader.accept(position, entry));
            return true;
        });
    }

    public Conversation conversation() {
        return conversation;
    }

    public boolean isEmpty() {
        return position == 0;
    }

    /** Returns the positions of the records that could not be read. */
    public List<Long> damaged() {
        return List.copyOf(damaged);
    }

    /** Returns whether a reply follows damage, and its reasoning has not been dropped since. */
    public boolean hasReplyAfterDamage() {
        return damagedAtReply > damagedAtRepair;
    }

    /** Returns whether a rewind has undone the entry at this position. */
    public boolean isUndone(long at) {
        return undone.get(Math.toIntExact(at));
    }

    /** Folds the records that are new since the last call. If rewinds are among them, it then folds all once more. */
    public void catchUp(Listener listener) {
        fold(listener);
        while (undidMore) {
            undidMore = false;
            conversation = new Conversation(sessionId);
            position = 0;
            damaged.clear();
            damagedAtReply = 0;
            damagedAtRepair = 0;
            fold((at, entry, events) -> {});
        }
    }

    private void fold(Listener listener) {
        store.read(sessionId, position, (at, record) -> {
            position = at + 1;
            EntryJson.read(record)
                    .ifPresentOrElse(entry -> listener.accept(at, entry, apply(at, entry)), () -> damaged.add(at));
            return true;
        });
    }

    private List<Event> apply(long at, Entry entry) {
        if (entry instanceof Entry.Started started && started.version() > EntryJson.VERSION) {
            throw new GyreException("Session " + sessionId + " has format " + started.version()
                    + ", and this Gyre reads up to " + EntryJson.VERSION + ". Use a newer Gyre.");
        }
        if (isUndone(at)) {
            conversation.applyUndone(entry);
            return List.of();
        }
        if (entry instanceof Entry.Replied) {
            damagedAtReply = damaged.size();
        } else if (entry instanceof Entry.ReasoningDropped) {
            damagedAtRepair = damaged.size();
        } else if (entry instanceof Entry.Rewound rewound) {
            undone.set(Math.clamp(rewound.position(), 0, Math.toIntExact(at)), Math.toIntExact(at + 1));
            undidMore = true;
        }
        return conversation.apply(entry);
    }
}
