package dev.gyre.cli.terminal.view;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.text.Words;
import dev.gyre.cli.terminal.ui.Scrollback;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.model.StreamEvent;
import dev.gyre.permission.Decision;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a conversation's events into finished lines and live ones. For the UI thread. */
public final class TurnView {
    private static final String WORKING = "Working";
    private static final int MAX_REPLY_ROWS = 12;

    private final Ui ui;
    private final Scrollback scrollback;
    private final ReplyView reply;
    private final Calls calls;
    private final Map<String, String> tasks = new LinkedHashMap<>();
    private @Nullable Stopwatch turn;
    private String activity = WORKING;
    private String todo = WORKING;

    public TurnView(Ui ui, Path project) {
        this.ui = ui;
        this.scrollback = ui.scrollback();
        this.reply = new ReplyView(scrollback);
        this.calls = new Calls(project);
    }

    public void begin() {
        turn = new Stopwatch();
        todo = WORKING;
        activity = WORKING;
    }

    public void show(Event event) {
        int width = ui.width();
        switch (event) {
            case Event.Partial(StreamEvent piece) -> stream(piece, width);
            case Event.Assistant assistant -> {
                reply.end(assistant.message(), width);
                assistant.message().blocks(Block.ToolCall.class).forEach(calls::add);
            }
            case Event.Tombstone tombstone -> discardReply(width);
            case Event.Progress progress -> calls.add(progress.call()).progressed(progress.message());
            case Event.ToolResult result -> endCall(result, width);
            case Event.FromSubagent(String parent, Event.Retry retry) -> show(retry);
            case Event.FromSubagent(String parent, Event.Warning warning) -> show(warning);
            case Event.FromSubagent(String parent, Event nested) ->
                scrollback.paragraph(calls.fromSubagent(parent, nested, width));
            case Event.Status status -> activity = status.activity() == Event.Activity.COMPACTING ? "Compacting" : todo;
            case Event.Retry retry -> scrollback.paragraph(Notices.retry(retry, width));
            case Event.Warning warning -> scrollback.paragraph(Notices.warning(warning.message(), width));
            case Event.Compacted compacted -> scrollback.paragraph(Notices.compacted(compacted, width));
            case Event.CommandOutput output -> scrollback.paragraph(Notices.output(output.text(), width));
            case Event.TaskStarted task -> tasks.put(task.taskId(), task.description());
            case Event.TaskEnded task -> endTask(task, width);
            case Result result -> {
                end();
                scrollback.paragraph(Notices.ending(result, width));
            }
            default -> {}
        }
    }

    /** Prints the reply as far as it has come, so that what made the user interrupt it stays on the screen. */
    public void keepReply() {
        reply.flush(false, ui.width());
    }

    public void end() {
        keepReply();
        reply.discard();
        calls.clear();
        turn = null;
    }

    /** Shows stored messages again, with a line for each call and none of its output. */
    public void replay(List<Message> messages) {
        int width = ui.width();
        for (Message message : messages) {
            if (message.isPrompt()) {
                scrollback.paragraph(Notices.prompt(Notices.typedText(message), width));
            } else if (message.role() == Role.ASSISTANT) {
                reply.end(message, width);
                message.blocks(Block.ToolCall.class).forEach(calls::add);
            }
            scrollback.paragraph(message.blocks(Block.ToolResult.class).stream()
                    .flatMap(result -> calls.replay(result, width).stream())
                    .toList());
        }
        calls.clear();
    }

    /** Notes a call of an earlier run, whose result is still to come. */
    public void expect(Block.ToolCall call) {
        calls.add(call);
    }

    /** Notes the user's answer about a call, so that what the question showed is not shown again. */
    public void answered(Block.ToolCall call, Decision decision) {
        if (decision instanceof Decision.Allow) {
            calls.approved(call.id());
        } else {
            calls.refused(call.id());
        }
    }

    public boolean isRunning() {
        return turn != null;
    }

    /** Returns how many commands and subagents are running, as far as their events have told. */
    public int taskCount() {
        return tasks.size();
    }

    public void settle() {
        reply.settle(ui.width());
    }

    public List<Line> live(int width) {
        if (turn == null) {
            return List.of();
        }
        List<Line> lines = new ArrayList<>(Lines.last(MAX_REPLY_ROWS, reply.live(width)));
        List<Line> running = calls.live(width);
        lines.add(Line.EMPTY);
        lines.addAll(running);
        if (running.isEmpty()) {
            lines.add(Line.of(turn.spinner() + " " + activity + "…", Theme.ACCENT)
                    .plus("  " + Words.time(turn.elapsed()), Theme.DIM));
        }
        return lines;
    }

    private void stream(StreamEvent piece, int width) {
        if (piece.kind() != StreamEvent.Kind.OTHER) {
            activity = piece.kind() == StreamEvent.Kind.THINKING ? "Thinking" : todo;
        }
        reply.add(piece, width);
    }

    private void discardReply(int width) {
        calls.clearOwn();
        if (reply.discard()) {
            scrollback.paragraph(Notices.note("The reply above broke off, and does not count.", width));
        }
    }

    private void endCall(Event.ToolResult result, int width) {
        if (result.details() != null && result.details().has("todos")) {
            todo = TodoView.current(result.details().path("todos")).orElse(WORKING);
        }
        scrollback.paragraph(calls.end(result, width));
    }

    /** A task whose call is still open ran in the foreground, and that call's result tells how it went. */
    private void endTask(Event.TaskEnded task, int width) {
        String description = Objects.requireNonNullElse(tasks.remove(task.taskId()), task.taskId());
        if (!calls.isOpen(task.callId())) {
            scrollback.paragraph(Notices.note("Background task " + task.status() + ": " + description, width));
        }
    }
}
