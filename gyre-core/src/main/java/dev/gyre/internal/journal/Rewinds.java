package dev.gyre.internal.journal;

import dev.gyre.error.GyreException;
import dev.gyre.message.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes a conversation back to an earlier message, even one that compaction has shed. Nothing stored is deleted. */
public final class Rewinds {
    private Rewinds() {}

    /** Undoes a prompt and all that came after it. */
    public static void toBefore(Journal journal, String promptId) {
        journal.append(new Entry.Rewound(locate(journal, promptId).getFirst()));
    }

    /** Undoes all that came after a message. */
    public static void toAfter(Journal journal, String messageId) {
        journal.append(new Entry.Rewound(locate(journal, messageId).getLast() + 1));
    }

    /** Returns the prompts that still count, oldest first, shed ones too. */
    public static List<Message> prompts(Journal journal) {
        List<Message> prompts = new ArrayList<>();
        scanStanding(journal, (position, entry) -> {
            if (entry instanceof Entry.Appended appended && appended.message().isPrompt()) {
                prompts.add(appended.message());
            }
        });
        return prompts;
    }

    /** Returns the position of a message, after that of the turn that it began, if it began one. */
    private static List<Long> locate(Journal journal, String messageId) {
        List<Long> positions = new ArrayList<>();
        scanStanding(journal, (position, entry) -> {
            if (messageId.equals(idOf(entry))) {
                positions.add(position);
            }
        });
        if (positions.isEmpty()) {
            throw new GyreException("Session " + journal.sessionId() + " has no message " + messageId + ".");
        }
        return positions;
    }

    private static void scanStanding(Journal journal, BiConsumer<Long, Entry> reader) {
        if (journal.isStored()) {
            Replay replay = Replay.of(journal.store(), journal.sessionId());
            journal.scan((position, entry) -> {
                if (!replay.isUndone(position)) {
                    reader.accept(position, entry);
                }
            });
        }
    }

    private static @Nullable String idOf(Entry entry) {
        return switch (entry) {
            case Entry.TurnStarted started -> started.id();
            case Entry.Appended appended -> appended.message().id();
            case Entry.Replied replied -> replied.message().id();
            case Entry.CallEnded ended -> ended.id();
            default -> null;
        };
    }
}
