package dev.gyre.cli.terminal.text;

import dev.gyre.cli.io.ControlCharacters;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jline.utils.WCWidth;

/**
 * One line of styled text. Control characters become visible ones on the way in, and a screen takes nothing but lines,
 * so no text can steer the terminal. Widths are in columns, of which a wide character takes two.
 */
public final class Line {
    public static final Line EMPTY = new Line(AttributedString.EMPTY);

    private final AttributedString text;

    private Line(AttributedString text) {
        this.text = text;
    }

    public static Line of(String text) {
        return of(text, Theme.PLAIN);
    }

    public static Line of(String text, AttributedStyle style) {
        String shown = ControlCharacters.shown(text).replace("\t", "    ").replace('\n', '␊');
        return new Line(new AttributedString(shown, style));
    }

    public static Line join(List<Line> pieces) {
        AttributedStringBuilder joined = new AttributedStringBuilder();
        pieces.forEach(piece -> joined.append(piece.text));
        return new Line(joined.toAttributedString());
    }

    public static Line spaces(int count) {
        return of(" ".repeat(Math.max(0, count)));
    }

    public Line plus(Line more) {
        return join(List.of(this, more));
    }

    public Line plus(String more, AttributedStyle style) {
        return plus(of(more, style));
    }

    public Line restyled(AttributedStyle style) {
        return new Line(new AttributedString(text.toString(), style));
    }

    /** Returns the number of {@code char}s. */
    public int length() {
        return text.length();
    }

    public int width() {
        return toString().codePoints().map(Line::widthOf).sum();
    }

    /** Returns the first {@code length} {@code char}s. */
    public Line head(int length) {
        return slice(0, length);
    }

    /** Returns as much as fits, with an ellipsis if that is not all. */
    public Line cut(int width) {
        return fitting(0, width) == length()
                ? this
                : head(fitting(0, width - 1)).plus("…", Theme.DIM);
    }

    public Line padded(int width) {
        return plus(spaces(width - width()));
    }

    /** Breaks the line between words. No character is dropped: the space at a break may hang one column over. */
    public List<Line> wrap(int width) {
        return split(width, true);
    }

    /** Breaks the line wherever it is full, as suits code. */
    public List<Line> fold(int width) {
        return split(width, false);
    }

    /** Returns the text with the escape sequences for its styles. */
    public String toAnsi() {
        // JLine's own encoding would swap the characters of boxes for ASCII ones.
        StringBuilder ansi = new StringBuilder();
        for (int start = 0; start < length(); start = text.runLimit(start)) {
            String style = text.styleAt(start).toAnsi();
            String run = text.substring(start, text.runLimit(start)).toString();
            ansi.append(style.isBlank() ? run : "\033[" + style + "m" + run + "\033[0m");
        }
        return ansi.toString();
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private List<Line> split(int width, boolean atSpaces) {
        List<Line> rows = new ArrayList<>();
        int start = 0;
        do {
            int full = fitting(start, Math.max(2, width));
            int end = atSpaces && full < length() ? afterLastSpace(start, full) : full;
            rows.add(slice(start, end));
            start = end;
        } while (start < length());
        return rows;
    }

    private int afterLastSpace(int start, int full) {
        for (int i = full; i > start; i--) {
            if (text.charAt(i) == ' ') {
                return i + 1;
            }
        }
        return full;
    }

    /** Returns the end of the longest piece from {@code start} that fits. */
    private int fitting(int start, int width) {
        int end = start;
        int used = 0;
        while (end < length()) {
            int character = Character.codePointAt(text, end);
            used += widthOf(character);
            if (used > width) {
                break;
            }
            end += Character.charCount(character);
        }
        return end;
    }

    private Line slice(int start, int end) {
        return new Line(text.subSequence(start, end));
    }

    private static int widthOf(int character) {
        return Math.max(0, WCWidth.wcwidth(character));
    }
}
