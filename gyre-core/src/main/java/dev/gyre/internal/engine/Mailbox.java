package dev.gyre.internal.engine;

import dev.gyre.error.GyreException;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds what is meant for the model until the history can take it, which is never while a reply is on its way. */
final class Mailbox {
    private static final int MAX_QUEUED_PROMPTS = 1000;

    private final Journal journal;
    private final ReentrantLock lock = new ReentrantLock();
    private final List<String> notes = new ArrayList<>();
    private final List<Prompt> prompts = new ArrayList<>();
    private boolean turnRuns;
    private volatile @Nullable String stopReason;

    Mailbox(Journal journal) {
        this.journal = journal;
    }

    /** Between turns a note is stored at once, so that it is not lost if the engine closes first. */
    void tell(String note) {
        locked(() -> notes.add(note));
        storeNotesIfIdle();
    }

    void queue(Prompt prompt) {
        if (!locked(() -> prompts.size() < MAX_QUEUED_PROMPTS && prompts.add(prompt))) {
            throw new GyreException(MAX_QUEUED_PROMPTS + " prompts are queued already.");
        }
    }

    boolean hasPrompts() {
        return locked(() -> !prompts.isEmpty());
    }

    List<Prompt> takePrompts() {
        return locked(() -> {
            List<Prompt> taken = List.copyOf(prompts);
            prompts.clear();
            return taken;
        });
    }

    void stopTurn(String reason) {
        stopReason = reason;
    }

    Optional<String> stopReason() {
        return Optional.ofNullable(stopReason);
    }

    void turnStarted() {
        stopReason = null;
        locked(() -> turnRuns = true);
    }

    void turnEnded() {
        locked(() -> turnRuns = false);
        storeNotesIfIdle();
    }

    void storeNotes() {
        lock.lock();
        try {
            while (!notes.isEmpty()) {
                journal.store(
                        new Entry.Appended(Message.note("<system-note>\n" + notes.getFirst() + "\n</system-note>")));
                notes.removeFirst();
            }
        } finally {
            lock.unlock();
        }
    }

    private void storeNotesIfIdle() {
        lock.lock();
        try {
            if (!turnRuns && journal.isStored()) {
                storeNotes();
            }
        } finally {
            lock.unlock();
        }
    }

    private <T> T locked(Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
