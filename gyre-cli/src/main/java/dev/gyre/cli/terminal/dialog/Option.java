package dev.gyre.cli.terminal.dialog;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * One answer of a {@link Choice}.
 *
 * @param key the character that chooses it
 * @param detail a longer explanation, or empty
 * @param takesText whether the user adds words of their own
 * @param answer makes the answer from those words
 */
public record Option<T>(String key, String label, String detail, boolean takesText, Function<String, T> answer) {
    public static <T> Option<T> of(String key, String label, T answer) {
        return new Option<>(key, label, "", false, words -> answer);
    }

    public static <T> Option<T> withText(String key, String label, Function<String, T> answer) {
        return new Option<>(key, label, "", true, answer);
    }

    public Option<T> explained(String newDetail) {
        return new Option<>(key, label, newDetail, takesText, answer);
    }

    List<Line> lines(boolean selected, String box, int width) {
        Line mark = Line.of(selected ? "▸ " : "  ", Theme.ACCENT)
                .plus(key + "  ", Theme.ACCENT.bold())
                .plus(box, Theme.PLAIN);
        List<Line> lines =
                new ArrayList<>(Lines.wrapped(label, selected ? Theme.STRONG : Theme.PLAIN, width - mark.width()));
        lines.addAll(Lines.wrapped(detail, Theme.DIM, width - mark.width()));
        return Lines.hanging(mark, lines.isEmpty() ? List.of(Line.EMPTY) : lines);
    }
}
