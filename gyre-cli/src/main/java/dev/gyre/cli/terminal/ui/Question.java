package dev.gyre.cli.terminal.ui;

import dev.gyre.cli.terminal.screen.Key;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A dialog that waits for its answer. One that the user did not call for takes no keys at first, nor for as long as
 * they type on, so that words meant for the prompt cannot answer it.
 */
final class Question<T> {
    private static final Duration READING_TIME = Duration.ofMillis(400);
    private static final Duration TYPING_PAUSE = Duration.ofMillis(700);

    private final Dialog<T> dialog;
    private final boolean unexpected;
    private final CompletableFuture<T> answer = new CompletableFuture<>();
    private boolean shown;
    private long readyAt;

    Question(Dialog<T> dialog, boolean unexpected) {
        this.dialog = dialog;
        this.unexpected = unexpected;
    }

    Dialog<T> dialog() {
        return dialog;
    }

    CompletableFuture<T> answer() {
        return answer;
    }

    boolean isShown() {
        return shown;
    }

    /** Times are those of {@link System#nanoTime}. */
    void shown(long now, long lastKeyAt) {
        shown = true;
        readyAt = now + (unexpected ? READING_TIME.toNanos() : 0);
        missed(lastKeyAt);
    }

    boolean takesKeysAt(long time) {
        return !unexpected || (shown && time - readyAt >= 0);
    }

    /** Notes a key that went to the prompt instead. */
    void missed(long time) {
        long pauseEnd = time + TYPING_PAUSE.toNanos();
        readyAt = pauseEnd - readyAt > 0 ? pauseEnd : readyAt;
    }

    void press(Key key) {
        (key.cancels() ? Optional.of(dialog.dismissed()) : dialog.press(key)).ifPresent(answer::complete);
    }
}
