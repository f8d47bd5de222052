package dev.gyre.cli.terminal.markdown;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.node.Node;
import org.jspecify.annotations.Nullable;

/** Lays out a table. Cells wrap to fit, and where even that is too tight each row becomes a list of its own. */
final class TableView {
    private static final int GAP = 2;
    private static final int MIN_WRAPPED_WIDTH = 8;

    private final List<List<Cell>> rows;

    private record Cell(Line text, TableCell.@Nullable Alignment alignment) {
        static Cell of(Node node) {
            TableCell cell = (TableCell) node;
            return new Cell(
                    Line.join(Inlines.of(cell, cell.isHeader() ? Theme.STRONG : Theme.PLAIN)), cell.getAlignment());
        }

        List<Line> lines(int width) {
            return text.wrap(width).stream()
                    .map(line -> Line.spaces(indent(width - line.width())).plus(line))
                    .toList();
        }

        private int indent(int spare) {
            return alignment == TableCell.Alignment.RIGHT
                    ? spare
                    : alignment == TableCell.Alignment.CENTER ? spare / 2 : 0;
        }
    }

    TableView(TableBlock table) {
        rows = MarkdownView.children(table).stream()
                .flatMap(section -> MarkdownView.children(section).stream())
                .map(row -> MarkdownView.children(row).stream().map(Cell::of).toList())
                .toList();
    }

    List<Line> render(int width) {
        int[] natural = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).text().width())
                        .max()
                        .orElse(0))
                .toArray();
        int room = width - GAP * (natural.length - 1);
        for (int limit = Math.max(width, MIN_WRAPPED_WIDTH); limit >= MIN_WRAPPED_WIDTH; limit--) {
            int[] widths = limited(natural, limit);
            if (IntStream.of(widths).sum() <= room) {
                return grid(widths);
            }
        }
        return records(width);
    }

    private static int[] limited(int[] widths, int limit) {
        return IntStream.of(widths).map(width -> Math.min(width, limit)).toArray();
    }

    private List<Line> grid(int[] widths) {
        List<Line> lines = new ArrayList<>(row(rows.getFirst(), widths));
        lines.add(Line.of(
                IntStream.of(widths).mapToObj("─"::repeat).collect(Collectors.joining(" ".repeat(GAP))), Theme.DIM));
        rows.stream().skip(1).forEach(row -> lines.addAll(row(row, widths)));
        return lines;
    }

    private static List<Line> row(List<Cell> cells, int[] widths) {
        List<Line> lines = new ArrayList<>();
        int start = 0;
        for (int column = 0; column < widths.length; column++) {
            List<Line> cell = cells.get(column).lines(widths[column]);
            for (int i = 0; i < cell.size(); i++) {
                if (i == lines.size()) {
                    lines.add(Line.EMPTY);
                }
                lines.set(i, lines.get(i).padded(start).plus(cell.get(i)));
            }
            start += widths[column] + GAP;
        }
        return lines;
    }

    private List<Line> records(int width) {
        List<Line> lines = new ArrayList<>();
        for (List<Cell> row : rows.subList(1, rows.size())) {
            if (!lines.isEmpty()) {
                lines.add(Line.EMPTY);
            }
            for (int column = 0; column < row.size(); column++) {
                lines.addAll(rows.getFirst()
                        .get(column)
                        .text()
                        .plus(": ", Theme.DIM)
                        .plus(row.get(column).text())
                        .wrap(width));
            }
        }
        return lines;
    }
}
