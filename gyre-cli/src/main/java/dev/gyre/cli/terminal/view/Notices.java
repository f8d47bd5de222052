package dev.gyre.cli.terminal.view;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.text.Words;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import java.util.ArrayList;
import java.util.List;

/** The short messages of a conversation. */
public final class Notices {
    private static final int MAX_PROMPT_ROWS = 20;

    private Notices() {}

    public static List<Line> banner(String version, String folder, int width) {
        List<Line> lines = new ArrayList<>();
        lines.add(Line.of("◎ Gyre ", Theme.ACCENT.bold())
                .plus(version + "  " + folder, Theme.DIM)
                .cut(width));
        lines.addAll(Lines.marked(
                Line.spaces(2), "/ for commands · @ for files · ! for the shell · /help for more", Theme.DIM, width));
        return lines;
    }

    public static List<Line> prompt(String text, int width) {
        List<Line> rows = new ArrayList<>(Lines.wrapped(text.strip(), Theme.STRONG, width - 2));
        if (rows.size() > MAX_PROMPT_ROWS) {
            Line more = Line.of("… " + Words.count(rows.size() - MAX_PROMPT_ROWS, "more line"), Theme.DIM);
            rows.subList(MAX_PROMPT_ROWS, rows.size()).clear();
            rows.add(more);
        }
        return Lines.hanging(Line.of("❯ ", Theme.ACCENT), rows);
    }

    /** Returns what the user typed, without the files that were attached to it. */
    public static String typedText(Message prompt) {
        return prompt.blocks(Block.Text.class).stream()
                .map(Block.Text::text)
                .findFirst()
                .orElse("");
    }

    public static List<Line> output(String text, int width) {
        return Lines.marked(Line.spaces(2), text, Theme.PLAIN, width);
    }

    public static List<Line> note(String text, int width) {
        return Lines.marked(Line.of("· ", Theme.DIM), text, Theme.DIM, width);
    }

    public static List<Line> warning(String text, int width) {
        return Lines.marked(Line.of("! ", Theme.CAUTION.bold()), text, Theme.CAUTION, width);
    }

    public static List<Line> error(String text, int width) {
        return Lines.marked(Line.of("✗ ", Theme.BAD), text, Theme.BAD, width);
    }

    static List<Line> retry(Event.Retry retry, int width) {
        return warning(
                "%s Trying again in %s (%d of %d)."
                        .formatted(retry.message(), Words.time(retry.delay()), retry.attempt(), retry.maxRetries()),
                width);
    }

    static List<Line> compacted(Event.Compacted event, int width) {
        return note(
                "Context compacted from %s to %s tokens (%s)"
                        .formatted(
                                Words.tokens(event.tokensBefore()), Words.tokens(event.tokensAfter()), event.layer()),
                width);
    }

    static List<Line> ending(Result result, int width) {
        return result.wasInterrupted()
                ? warning("Interrupted. Say what to do instead.", width)
                : error(String.join("\n", result.errors()), width);
    }
}
