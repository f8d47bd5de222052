package dev.gyre.cli.terminal.view;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.text.Words;
import dev.gyre.event.Event;
import dev.gyre.internal.message.CallLabel;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One tool call: a line while it runs, and that line with a short result once it has ended. */
final class CallView {
    private static final int MAX_OUTPUT_LINES = 5;
    private static final int MAX_DIFF_LINES = 40;
    private static final Line INDENT = Line.spaces(2);

    private final Block.ToolCall call;
    private final Path project;
    private @Nullable Stopwatch running;
    private Line news = Line.EMPTY;
    private int nestedCalls;
    private boolean wasApproved;

    CallView(Block.ToolCall call, Path project) {
        this.call = call;
        this.project = project;
    }

    boolean isRunning() {
        return running != null;
    }

    void progressed(String message) {
        running = running == null ? new Stopwatch() : running;
        news = message.isBlank()
                ? news
                : Line.of(message.strip().lines().toList().getLast());
    }

    /** Notes a call of the subagent that this call started. */
    void delegated(CallView nested) {
        nestedCalls++;
        news = nested.title();
    }

    /** Notes that the user has seen what the call does, so that it is not shown twice. */
    void approved() {
        wasApproved = true;
    }

    List<Line> live(int width) {
        Line head =
                headline(Line.of(running == null ? "○ " : running.spinner() + " ", Theme.ACCENT), Line.EMPTY, width);
        return news.length() == 0
                ? List.of(head)
                : List.of(head, Line.of("  ↳ ").plus(news).restyled(Theme.DIM).cut(width));
    }

    List<Line> ended(Event.ToolResult event, int width) {
        Block.ToolResult result = event.result();
        JsonNode details = Objects.requireNonNullElse(event.details(), MissingNode.getInstance());
        int inner = width - INDENT.width();
        Line summary = Line.EMPTY;
        List<Line> body = List.of();
        if (result.isError()) {
            body = output(result.text(), true, inner);
        } else if (details.has("diff")) {
            summary = Line.of("  +" + details.path("linesAdded").asInt(0), Theme.GOOD)
                    .plus(" -" + details.path("linesRemoved").asInt(0), Theme.BAD);
            body = wasApproved ? List.of() : diff(details.path("diff").asString(""), inner);
        } else if (details.has("todos")) {
            return Lines.hanging(
                    Line.of("● ", Theme.GOOD),
                    Stream.concat(
                                    Stream.of(Line.of("Tasks", Theme.STRONG)),
                                    TodoView.render(details.path("todos"), inner).stream())
                            .toList());
        } else if (details.has("plan") || details.has("answers")) {
            return List.of(); // the question and its answer are on the screen already
        } else if (call.name().equals("Read")) {
            summary = Line.of("  " + Words.count(result.text().lines().count(), "line"), Theme.DIM);
        } else {
            body = output(result.text(), false, inner);
        }

        return Stream.concat(
                        Stream.of(headline(markOf(result), summary, width)),
                        body.stream().map(INDENT::plus))
                .toList();
    }

    Line headline(Block.ToolResult result, int width) {
        return headline(markOf(result), Line.EMPTY, width);
    }

    private static Line markOf(Block.ToolResult result) {
        return result.isError() ? Line.of("✗ ", Theme.BAD) : Line.of("● ", Theme.GOOD);
    }

    private Line title() {
        String path = Json.text(call.input(), "file_path");
        String subject = path == null ? CallLabel.subjectOf(call) : Texts.relative(path, project);
        return Line.of(call.name(), Theme.STRONG).plus(subject.isEmpty() ? "" : " " + subject, Theme.PLAIN);
    }

    private Line headline(Line mark, Line summary, int width) {
        Line tail = summary.plus(nestedCalls == 0 ? "" : "  " + Words.count(nestedCalls, "call"), Theme.DIM)
                .plus(running == null ? "" : "  " + Words.time(running.elapsed()), Theme.DIM);
        return mark.plus(title())
                .cut(Math.max(width / 2, width - tail.width()))
                .plus(tail)
                .cut(width);
    }

    private static List<Line> diff(String diff, int width) {
        List<Line> all = DiffView.render(diff, width);
        return all.size() <= MAX_DIFF_LINES
                ? all
                : Stream.concat(all.stream().limit(MAX_DIFF_LINES), Stream.of(omitted(all.size() - MAX_DIFF_LINES)))
                        .toList();
    }

    /** Keeps both ends of a long output, since commands tend to say how they went at the end. */
    private static List<Line> output(String text, boolean isError, int width) {
        List<String> all = text.lines().filter(line -> !line.isBlank()).toList();
        if (isError && all.size() == 1) {
            return Lines.wrapped(all.getFirst(), Theme.DIM, width).stream()
                    .limit(MAX_OUTPUT_LINES)
                    .toList();
        }
        Function<String, Line> row = line -> Line.of(line, Theme.DIM).cut(width);
        if (all.size() <= MAX_OUTPUT_LINES) {
            return all.stream().map(row).toList();
        }
        List<String> end = Lines.last(MAX_OUTPUT_LINES - 2, all);
        return Stream.concat(
                        Stream.of(row.apply(all.getFirst()), omitted(all.size() - 1 - end.size())),
                        end.stream().map(row))
                .toList();
    }

    private static Line omitted(int count) {
        return Line.of("… " + Words.count(count, "more line"), Theme.DIM);
    }
}
