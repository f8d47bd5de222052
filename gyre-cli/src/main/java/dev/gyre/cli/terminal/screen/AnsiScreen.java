package dev.gyre.cli.terminal.screen;

import dev.gyre.cli.terminal.text.Line;
import java.util.List;

/**
 * Draws with relative cursor moves, and rewrites only the live rows that have changed. It knows nothing of the finished
 * lines, so an update costs the same however long the session is.
 */
final class AnsiScreen implements Screen {
    private static final String ERASE_ROW = "\r\033[2K";
    private static final String ERASE_BELOW = "\033[J";
    private static final String BEGIN_UPDATE = "\033[?2026h";
    private static final String END_UPDATE = "\033[?2026l";

    // Terminals disagree on the width of some characters. With wrapping off, a live line takes one row on all of them.
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final boolean styled;
    private Frame shown = Frame.EMPTY;
    private List<String> shownRows = List.of();
    private int shownColumns;
    private int cursorRow;

    AnsiScreen(boolean styled) {
        this.styled = styled;
    }

    @Override
    public boolean showsWholeFrames() {
        return true;
    }

    @Override
    public String update(List<Line> finished, Frame live, int columns) {
        List<String> rows = live.lines().stream().map(this::encode).toList();
        boolean afresh = !finished.isEmpty() || columns != shownColumns;
        if (!afresh && rows.equals(shownRows) && live.row() == shown.row() && live.column() == shown.column()) {
            return "";
        }
        StringBuilder out = new StringBuilder(BEGIN_UPDATE);
        if (afresh) {
            cursorRow = cursorRowAt(columns);
            moveTo(0, out);
            finished.forEach(line -> out.append(ERASE_ROW).append(encode(line)).append("\r\n"));
        }
        out.append(WRAP_OFF);
        for (int row = 0; row < rows.size(); row++) {
            boolean erasesBelow = row == rows.size() - 1 && (afresh || rows.size() < shownRows.size());
            if (afresh
                    || erasesBelow
                    || row >= shownRows.size()
                    || !rows.get(row).equals(shownRows.get(row))) {
                moveTo(row, out);
                out.append(ERASE_ROW).append(rows.get(row)).append(erasesBelow ? ERASE_BELOW : "");
            }
        }
        moveTo(live.row(), out);
        shown = live;
        shownRows = rows;
        shownColumns = columns;
        return out.append("\033[")
                .append(live.column() + 1)
                .append('G')
                .append(WRAP_ON)
                .append(END_UPDATE)
                .toString();
    }

    /** A terminal that has become narrower has spread each long live line over several rows. */
    private int cursorRowAt(int columns) {
        return shown.column() / columns
                + shown.lines().stream()
                        .limit(shown.row())
                        .mapToInt(line -> Math.max(1, Math.ceilDiv(line.width(), columns)))
                        .sum();
    }

    /** Goes down by line feeds, since they scroll at the bottom of the screen. */
    private void moveTo(int row, StringBuilder out) {
        if (row < cursorRow) {
            out.append("\033[").append(cursorRow - row).append('A');
        } else {
            out.repeat('\n', row - cursorRow);
        }
        cursorRow = row;
    }

    private String encode(Line line) {
        return styled ? line.toAnsi() : line.toString();
    }
}
