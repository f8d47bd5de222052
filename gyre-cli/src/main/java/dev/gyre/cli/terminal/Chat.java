package dev.gyre.cli.terminal;

import dev.gyre.QueryEngine;
import dev.gyre.cli.terminal.question.RewindQuestions;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.cli.terminal.view.Notices;
import dev.gyre.cli.terminal.view.StatusLine;
import dev.gyre.cli.terminal.view.TurnView;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Gives what the user sends to the engine, one job at a time. A job runs on a thread of its own and posts its news back.
 * All state belongs to the UI thread, so a prompt cannot slip between the end of one turn and the start of the next.
 */
final class Chat {
    private final Ui ui;
    private final QueryEngine engine;
    private final TurnView view;
    private final Path project;
    private final Consumer<String> giveBack;

    /** The text of the prompts that the engine has queued, by their ids. */
    private final Map<String, String> steering = new LinkedHashMap<>();

    /** What cannot steer a turn, and so waits for its end. */
    private final Deque<String> waiting = new ArrayDeque<>();

    private volatile StatusLine status;
    private boolean busy;

    private interface Job {
        /** Returns its last step, for the UI thread, which must {@link #finish}. So the chat never looks idle too early. */
        Runnable run() throws InterruptedException;
    }

    /** {@code giveBack} takes text that the user may want to edit and send again. */
    Chat(Ui ui, QueryEngine engine, TurnView view, Path project, StatusLine status, Consumer<String> giveBack) {
        this.ui = ui;
        this.engine = engine;
        this.view = view;
        this.project = project;
        this.status = status;
        this.giveBack = giveBack;
    }

    StatusLine status() {
        return status;
    }

    List<String> queued() {
        return Stream.concat(steering.values().stream(), waiting.stream()).toList();
    }

    void send(String text) {
        if (!busy) {
            start(text);
        } else if (text.stripLeading().startsWith("/") || text.stripLeading().startsWith("!")) {
            waiting.add(text);
        } else {
            Prompt prompt = Prompt.of(text);
            steering.put(prompt.id(), text);
            engine.queue(prompt);
        }
    }

    /** Asks again about a call that an earlier run left open. */
    void resumeOpenApproval() {
        engine.pendingApproval().ifPresent(call -> {
            view.expect(call);
            play(engine::resumeTurn);
        });
    }

    private void start(String text) {
        LocalCommand command = LocalCommand.typedAs(text).orElse(null);
        ui.scrollback().paragraph(Notices.prompt(text, ui.width()));
        switch (command) {
            case null -> play(() -> engine.submitMessage(text));
            case EXIT -> ui.stop();
            case HELP -> ui.scrollback().paragraph(Help.render(LocalCommand.suggestions(engine), ui.width()));
            case REWIND -> work(this::rewind);
        }
    }

    /** The turn is made here, on the UI thread, so that the very next key can interrupt it. */
    private void play(Supplier<Turn> start) {
        Turn turn = start.get();
        view.begin();
        work(() -> {
            try (turn) {
                for (Event event : turn) {
                    if (event instanceof Event.Assistant || event instanceof Event.Compacted) {
                        status = StatusLine.of(engine);
                    }
                    if (!(event instanceof Result)) {
                        ui.post(() -> show(event));
                    }
                }
                Result result = turn.result();
                return () -> {
                    view.show(result);
                    finish(!result.isError());
                };
            }
        });
    }

    private void show(Event event) {
        if (event instanceof Event.User(Message message) && steering.containsKey(message.id())) {
            ui.scrollback().paragraph(Notices.prompt(steering.remove(message.id()), ui.width()));
        }
        view.show(event);
    }

    private Runnable rewind() throws InterruptedException {
        RewindQuestions.Outcome outcome = new RewindQuestions(ui, engine, project)
                .ask()
                .orElse(new RewindQuestions.Outcome("Nothing was taken back.", ""));
        return () -> {
            ui.scrollback().paragraph(Notices.note(outcome.summary(), ui.width()));
            giveBack.accept(outcome.prompt());
            finish(true);
        };
    }

    private void work(Job job) {
        busy = true;
        Thread.ofVirtual().name("gyre-chat").start(() -> ui.post(attempt(job)));
    }

    private Runnable attempt(Job job) {
        try {
            Runnable lastStep = job.run();
            status = StatusLine.of(engine);
            return lastStep;
        } catch (RuntimeException | InterruptedException failure) {
            return () -> {
                ui.scrollback().paragraph(Notices.error(Texts.describe(failure), ui.width()));
                finish(false);
            };
        }
    }

    /** What the turn did not take up is sent next. After an interrupt or a failure it goes back to the prompt instead. */
    private void finish(boolean wentWell) {
        busy = false;
        view.end();
        steering.clear();
        List<String> left = Stream.concat(engine.takeQueued().stream().map(Prompt::text), waiting.stream())
                .toList();
        waiting.clear();
        if (wentWell) {
            left.forEach(this::send);
        } else {
            giveBack.accept(String.join("\n", left));
        }
    }
}
