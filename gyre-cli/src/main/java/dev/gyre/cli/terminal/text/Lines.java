package dev.gyre.cli.terminal.text;

import java.util.List;
import java.util.stream.IntStream;
import org.jline.utils.AttributedStyle;

/** Lays out several lines. */
public final class Lines {
    private Lines() {}

    /** Returns the lines of a text, broken between words. */
    public static List<Line> wrapped(String text, AttributedStyle style, int width) {
        return text.lines()
                .flatMap(line -> Line.of(line, style).wrap(width).stream())
                .toList();
    }

    /** Returns a text after a mark, such as a bullet. */
    public static List<Line> marked(Line mark, String text, AttributedStyle style, int width) {
        return hanging(mark, wrapped(text, style, width - mark.width()));
    }

    /** Puts a mark before the first line, and indents the others to match. */
    public static List<Line> hanging(Line mark, List<Line> lines) {
        Line indent = Line.spaces(mark.width());
        return IntStream.range(0, lines.size())
                .mapToObj(i -> (i == 0 ? mark : indent).plus(lines.get(i)))
                .toList();
    }

    public static List<Line> prefixed(Line prefix, List<Line> lines) {
        return lines.stream().map(prefix::plus).toList();
    }

    public static List<Line> restyled(List<Line> lines, AttributedStyle style) {
        return lines.stream().map(line -> line.restyled(style)).toList();
    }

    public static <T> List<T> last(int count, List<T> lines) {
        return lines.subList(Math.clamp((long) lines.size() - count, 0, lines.size()), lines.size());
    }

    /** Returns the start of the {@code size} of {@code count} rows that keep the row {@code focus} in view. */
    public static int windowStart(int focus, int count, int size) {
        return Math.clamp((long) focus - size / 2, 0, Math.max(0, count - size));
    }
}
