package dev.gyre.cli.terminal;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.cli.flag.EngineFlags;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.flag.McpFlags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.terminal.dialog.Picker;
import dev.gyre.cli.terminal.edit.PromptHistory;
import dev.gyre.cli.terminal.question.Approvals;
import dev.gyre.cli.terminal.question.ServerQuestions;
import dev.gyre.cli.terminal.question.TrustQuestion;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Words;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.cli.terminal.view.Notices;
import dev.gyre.cli.terminal.view.StatusLine;
import dev.gyre.cli.terminal.view.TurnView;
import dev.gyre.error.GyreException;
import dev.gyre.message.Message;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.permission.Trust;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** What comes before the first prompt: the questions of trust and of which session, and a look back at that session. */
final class Opening {
    private static final int MAX_SESSIONS = 200;
    private static final int MAX_REPLAYED_MESSAGES = 20;

    private final Gyre gyre;
    private final Flags flags;
    private final Invocation invocation;
    private final Ui ui;
    private final Workspace workspace;
    private final TurnView view;

    Opening(Gyre gyre, Flags flags, Invocation invocation, Ui ui) {
        this.gyre = gyre;
        this.flags = flags;
        this.invocation = invocation;
        this.ui = ui;
        this.workspace = new Workspace(invocation.folder(), invocation.environment(), gyre.home(), Clock.systemUTC());
        this.view = new TurnView(ui, workspace.folder());
    }

    /** Readies the builder, and returns false if the user would rather leave. */
    boolean configure(EngineBuilder builder, Runnable interruptTurn) throws InterruptedException {
        String folder = workspace.folder().startsWith(workspace.home())
                ? Path.of("~")
                        .resolve(workspace.home().relativize(workspace.folder()))
                        .toString()
                : workspace.folder().toString();
        ui.post(() -> ui.scrollback().paragraph(Notices.banner(Gyre.version(), folder, ui.width())));
        Optional<Trust> trust = trust();
        if (trust.isEmpty()) {
            return false;
        }
        // A project that the user distrusts would not be heard next time, so nothing is saved in it.
        PermissionUpdate.Destination rulesGoTo = trust.get() == Trust.UNTRUSTED
                ? PermissionUpdate.Destination.SESSION
                : PermissionUpdate.Destination.LOCAL_SETTINGS;
        builder.trust(trust.get())
                .shellEscapes(true)
                .partialMessages(true)
                .replayUserMessages(true)
                .permissionCallback(new Approvals(ui, workspace.folder(), rulesGoTo, view::answered, interruptTurn));
        builder.extension(McpFlags.builder(flags, invocation)
                .elicitation(new ServerQuestions(ui))
                .build());
        if (flags.has(Flag.RESUME) && flags.text(Flag.RESUME).isEmpty()) {
            return pickSession().map(builder::resume).isPresent();
        }
        return true;
    }

    void begin(QueryEngine engine) {
        StatusLine status = StatusLine.of(engine);
        List<Message> messages = engine.messages();
        PromptHistory history =
                new PromptHistory(gyre.home(), workspace.folder(), !flags.has(Flag.NO_SESSION_PERSISTENCE));
        ui.post(() -> {
            replay(messages);
            ChatPage page = new ChatPage(ui, engine, view, workspace.folder(), history, status);
            page.start(flags.prompt());
            ui.show(page);
        });
    }

    private void replay(List<Message> messages) {
        if (messages.size() > MAX_REPLAYED_MESSAGES) {
            ui.scrollback()
                    .paragraph(Notices.note(
                            Words.count(messages.size() - MAX_REPLAYED_MESSAGES, "earlier message") + " not shown",
                            ui.width()));
        }
        view.replay(Lines.last(MAX_REPLAYED_MESSAGES, messages));
    }

    private Optional<Trust> trust() throws InterruptedException {
        Trust given = EngineFlags.trust(flags);
        return given == Trust.REMEMBERED ? TrustQuestion.ask(ui, workspace) : Optional.of(given);
    }

    private Optional<String> pickSession() throws InterruptedException {
        List<Picker.Item<String>> items = gyre.sessions().list(workspace.folder(), MAX_SESSIONS).stream()
                .map(session -> new Picker.Item<>(
                        session.info().id(),
                        session.title(),
                        Words.age(session.info().changed(), workspace.clock().instant())))
                .toList();
        if (items.isEmpty()) {
            throw new GyreException("There is no session to resume in " + workspace.folder() + ".");
        }
        return ui.offer(new Picker<>("Resume which conversation?", items));
    }
}
