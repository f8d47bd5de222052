package dev.gyre.cli.terminal;

import dev.gyre.QueryEngine;
import dev.gyre.cli.terminal.edit.CompletionMenu;
import dev.gyre.cli.terminal.edit.Composer;
import dev.gyre.cli.terminal.edit.PathSuggestions;
import dev.gyre.cli.terminal.edit.PromptHistory;
import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.text.Words;
import dev.gyre.cli.terminal.ui.Page;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.cli.terminal.view.Notices;
import dev.gyre.cli.terminal.view.StatusLine;
import dev.gyre.cli.terminal.view.TurnView;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import dev.gyre.permission.PermissionMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The live lines of a conversation: the running turn, what is queued, the prompt and the status line. */
final class ChatPage implements Page {
    private static final int MAX_QUEUED_ROWS = 3;

    private final Ui ui;
    private final QueryEngine engine;
    private final TurnView view;
    private final Composer composer;
    private final Chat chat;
    private final List<PermissionMode> modes;
    private boolean warnedOfLeaving;

    ChatPage(Ui ui, QueryEngine engine, TurnView view, Path project, PromptHistory history, StatusLine status) {
        this.ui = ui;
        this.engine = engine;
        this.view = view;
        PathSuggestions paths = new PathSuggestions(project, () -> ui.post(this::suggestAgain));
        this.composer =
                new Composer(history, new CompletionMenu(() -> LocalCommand.suggestions(engine), paths), this::send);
        this.chat = new Chat(ui, engine, view, project, status, composer::restore);
        // The modes that never ask are in the cycle only if the run began in one.
        this.modes = Stream.of(
                        PermissionMode.DEFAULT,
                        PermissionMode.ACCEPT_EDITS,
                        PermissionMode.PLAN,
                        engine.permissionMode())
                .distinct()
                .toList();
    }

    void start(Optional<String> firstPrompt) {
        chat.resumeOpenApproval();
        firstPrompt.ifPresent(chat::send);
    }

    @Override
    public List<Line> activity(Area area) {
        List<Line> lines = new ArrayList<>(view.live(area.width()));
        List<String> queued = Lines.last(MAX_QUEUED_ROWS, chat.queued());
        if (!queued.isEmpty()) {
            lines.add(Line.EMPTY);
        }
        queued.forEach(text -> lines.add(Line.of("❯ queued: " + Texts.brief(text, area.width()), Theme.DIM)));
        return lines;
    }

    @Override
    public Frame input(Area area) {
        Frame frame = composer.frame(area.less(2)).under(List.of(Line.EMPTY));
        return composer.hasPopup() ? frame : frame.over(List.of(footer(area.width())));
    }

    @Override
    public void settle() {
        view.settle();
    }

    @Override
    public boolean isAnimated() {
        return view.isRunning();
    }

    @Override
    public void press(Key key) {
        boolean wasWarned = warnedOfLeaving;
        warnedOfLeaving = false;
        if (key.cancels() && view.isRunning() && !composer.hasPopup()) {
            view.keepReply();
            engine.interrupt();
        } else if (key.is(Key.Kind.BACK_TAB)) {
            changeMode();
        } else if (composer.isEmpty() && (key.is(Key.Kind.CONTROL_D) || (key.is(Key.Kind.CONTROL_C) && wasWarned))) {
            ui.stop();
        } else {
            warnedOfLeaving = key.is(Key.Kind.CONTROL_C) && composer.isEmpty();
            composer.press(key);
        }
    }

    private Line footer(int width) {
        if (warnedOfLeaving) {
            return Line.of("  Press Ctrl-C again to leave", Theme.CAUTION);
        }
        String tasks = view.taskCount() == 0 ? "" : Words.count(view.taskCount(), "task");
        return chat.status().render(engine.permissionMode(), view.isRunning() ? "esc interrupts" : tasks, width);
    }

    private void changeMode() {
        try {
            engine.setPermissionMode(modes.get((modes.indexOf(engine.permissionMode()) + 1) % modes.size()));
        } catch (GyreException forbidden) {
            ui.scrollback().paragraph(Notices.error(String.valueOf(forbidden.getMessage()), ui.width()));
        }
    }

    private void send(String text) {
        chat.send(text);
    }

    private void suggestAgain() {
        composer.suggestAgain();
    }
}
