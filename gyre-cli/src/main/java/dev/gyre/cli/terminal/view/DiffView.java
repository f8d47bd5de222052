package dev.gyre.cli.terminal.view;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.AttributedStyle;

/** Shows a unified diff of one file in colour, with line numbers. */
public final class DiffView {
    private static final Pattern HUNK = Pattern.compile("@@ -(\\d{1,9})\\S* \\+(\\d{1,9})");

    private final List<Line> lines = new ArrayList<>();
    private final int width;
    private boolean inHunk;
    private int oldNumber;
    private int newNumber;

    private DiffView(int width) {
        this.width = width;
    }

    /** Only line feeds end lines, so a lone carriage return in a file cannot forge one. */
    public static List<Line> render(String diff, int width) {
        DiffView view = new DiffView(width);
        Pattern.compile("\r?\n").splitAsStream(diff).forEach(view::add);
        return view.lines;
    }

    private void add(String line) {
        Matcher hunk = HUNK.matcher(line);
        if (hunk.lookingAt()) {
            if (inHunk) {
                lines.add(Line.of("   ⋮", Theme.DIM));
            }
            inHunk = true;
            oldNumber = Integer.parseInt(hunk.group(1));
            newNumber = Integer.parseInt(hunk.group(2));
        } else if (inHunk && line.startsWith("+")) {
            addNumbered(newNumber++, line, Theme.GOOD);
        } else if (inHunk && line.startsWith("-")) {
            addNumbered(oldNumber++, line, Theme.BAD);
        } else if (inHunk && line.startsWith(" ")) {
            oldNumber++;
            lines.add(mark(newNumber++, line, Theme.DIM)
                    .plus(line.substring(1), Theme.DIM)
                    .cut(width));
        } else if (!line.startsWith("--- ") && !line.startsWith("+++ ")) {
            lines.addAll(Lines.wrapped(line, Theme.DIM, width));
        }
    }

    private static Line mark(int number, String line, AttributedStyle style) {
        return Line.of(String.format(Locale.ROOT, "%4d ", number), Theme.DIM).plus(line.charAt(0) + " ", style);
    }

    /** A changed line is shown whole. */
    private void addNumbered(int number, String line, AttributedStyle style) {
        Line mark = mark(number, line, style);
        lines.addAll(Lines.hanging(mark, Line.of(line.substring(1), style).wrap(width - mark.width())));
    }
}
