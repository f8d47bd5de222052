package dev.gyre.cli.terminal.screen;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import java.util.List;
import java.util.stream.Stream;

/** The live lines at the bottom of the screen, with the cursor's place in them. */
public record Frame(List<Line> lines, int row, int column) {
    public static final Frame EMPTY = new Frame(List.of(Line.EMPTY), 0, 0);

    /** Returns this frame with lines above it. */
    public Frame under(List<Line> above) {
        return new Frame(Stream.concat(above.stream(), lines.stream()).toList(), row + above.size(), column);
    }

    /** Returns this frame with lines below it. */
    public Frame over(List<Line> below) {
        return new Frame(Stream.concat(lines.stream(), below.stream()).toList(), row, column);
    }

    /** Cuts the frame to an area, keeping the cursor in view. A taller one would leave its top in the scrollback. */
    public Frame within(Area area) {
        int start = Lines.windowStart(row, lines.size(), area.height());
        List<Line> kept = lines.stream()
                .skip(start)
                .limit(area.height())
                .map(line -> line.cut(area.width() + 1))
                .toList();
        return new Frame(kept, row - start, Math.min(column, area.width()));
    }
}
