package dev.gyre.cli.terminal.ui;

import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.screen.KeyReader;
import dev.gyre.cli.terminal.screen.Tty;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * The one thread that touches pages, dialogs and the scrollback. Other threads post work to it. It paints once after
 * each batch of work, so a burst of keys or tokens costs one frame, and it sleeps while nothing moves.
 */
public final class Ui {
    private static final int MAX_WAITING_TASKS = 256;
    private static final Duration TICK = Duration.ofMillis(100);

    private final BlockingQueue<Runnable> tasks = new ArrayBlockingQueue<>(MAX_WAITING_TASKS);
    private final Scrollback scrollback = new Scrollback();
    private final Tty tty;
    private final Stage stage;
    private volatile boolean stopped;

    public Ui(Tty tty) {
        this.tty = tty;
        this.stage = new Stage(tty, scrollback);
    }

    /** Becomes the UI thread until {@link #stop} is called or the input ends. What a task throws comes out here. */
    public void run(InputStream input) throws InterruptedException {
        Thread.ofPlatform().daemon().name("gyre-keys").start(() -> readKeys(new KeyReader(input)));
        try {
            while (!stopped) {
                List<Runnable> batch = new ArrayList<>();
                Runnable first = stage.isAnimated() ? tasks.poll(TICK.toMillis(), TimeUnit.MILLISECONDS) : tasks.take();
                if (first != null) {
                    batch.add(first);
                    tasks.drainTo(batch);
                }
                batch.forEach(Runnable::run);
                stage.paint();
            }
        } finally {
            stopped = true;
        }
    }

    /** Hands a task to the UI thread, from another. It waits while that thread is behind, even if interrupted. */
    public void post(Runnable task) {
        boolean interrupted = false;
        boolean taken = false;
        while (!taken && !stopped) {
            try {
                taken = tasks.offer(task, TICK.toMillis(), TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Puts a question that comes unasked, after any that are open, and waits. An interrupt withdraws it. */
    public <T> T ask(Dialog<T> dialog) throws InterruptedException {
        return await(new Question<>(dialog, true));
    }

    /** Like {@link #ask}, for a dialog that the user has called for, and that so takes keys at once. */
    public <T> T offer(Dialog<T> dialog) throws InterruptedException {
        return await(new Question<>(dialog, false));
    }

    /** For the UI thread. */
    public void show(Page page) {
        stage.show(page);
    }

    /** For the UI thread. */
    public void stop() {
        stopped = true;
    }

    /** For the UI thread. */
    public Scrollback scrollback() {
        return scrollback;
    }

    public int width() {
        return tty.area().width();
    }

    private <T> T await(Question<T> question) throws InterruptedException {
        post(() -> stage.ask(question));
        try {
            return question.answer().get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("A question is only ever answered or withdrawn", e);
        } finally {
            question.answer().cancel(false);
        }
    }

    private void readKeys(KeyReader keys) {
        try {
            while (!stopped) {
                Key key = keys.read();
                long time = System.nanoTime();
                post(() -> stage.press(key, time));
            }
        } catch (IOException | InterruptedException terminalIsGone) {
            post(this::stop);
        }
    }
}
