package dev.gyre.cli.terminal.markdown;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SourceSpan;

/**
 * Markdown that is still arriving. What later text cannot change is handed over once and forgotten: whole blocks, the
 * earlier items of a list, the earlier lines of code or of a long paragraph. So only the open end is ever parsed again.
 *
 * <p>Some blocks stay open until they end, such as a table, whose last row may widen a column. Once such a block is long,
 * it is parsed only when it has grown by a fixed share, which keeps the total work in proportion to its length.
 */
public final class MarkdownStream {
    /** The lines of a paragraph that stay open, for emphasis that spans lines or a table that starts at its end. */
    private static final int OPEN_PARAGRAPH_LINES = 4;

    private static final int LONG_BLOCK = 8 * 1024;
    private static final int GROWTH_DIVISOR = 16;
    private static final int PREVIEW_LENGTH = 2 * 1024;

    private final StringBuilder open = new StringBuilder();
    private int nextParseAt;
    private boolean hasNewLine;
    private boolean startsBlock = true;

    public void append(String text) {
        open.append(text);
        hasNewLine |= text.indexOf('\n') >= 0;
    }

    /** Takes the lines that can no longer change. Each block starts with an empty line. */
    public List<Line> takeSettled(int width) {
        if (!hasNewLine || open.length() < nextParseAt) {
            return List.of();
        }
        hasNewLine = false;
        List<Line> settled = new ArrayList<>();
        Node last = parseWholeLines().getLastChild();
        if (last != null && last.getPrevious() != null) {
            settled.addAll(take(startOf(last.getSourceSpans().getFirst()), width));
            startsBlock = true;
            last = parseWholeLines().getLastChild();
        }
        settled.addAll(
                switch (last) {
                    case ListBlock list -> takeEarlierItems(list, width);
                    case FencedCodeBlock code when code.getClosingFenceLength() == null -> takeEarlierCode(code, width);
                    case Paragraph paragraph -> takeEarlierLines(paragraph.getSourceSpans(), width);
                    case null, default -> List.<Line>of();
                });
        nextParseAt = open.length() <= LONG_BLOCK ? 0 : open.length() + open.length() / GROWTH_DIVISOR;
        return settled;
    }

    /** Returns the rest for a frame: as it looks so far or, if it is long, just its end as plain text. */
    public List<Line> preview(int width) {
        if (open.length() <= LONG_BLOCK) {
            return rest(width);
        }
        // The start moves in whole steps, so that a long line does not wrap anew with each piece.
        return Lines.wrapped(open.substring((open.length() / PREVIEW_LENGTH - 1) * PREVIEW_LENGTH), Theme.PLAIN, width);
    }

    /** Returns all that has not been taken. */
    public List<Line> rest(int width) {
        return render(open.toString(), width);
    }

    private List<Line> takeEarlierItems(ListBlock list, int width) {
        int earlier = MarkdownView.children(list).size() - 1;
        if (earlier == 0) {
            return List.of();
        }
        List<Line> lines = take(startOf(list.getLastChild().getSourceSpans().getFirst()), width);
        if (list instanceof OrderedList ordered) {
            renumber(ordered.getMarkerStartNumber() + earlier);
        }
        return lines;
    }

    /** Only a list's first number counts in Markdown, and the open item has just become the first. */
    private void renumber(int number) {
        String source = open.toString();
        open.replace(0, open.length(), source.replaceFirst("\\d+", Integer.toString(number)));
    }

    /** The opening fence stays, so that what follows is still code. */
    private List<Line> takeEarlierCode(FencedCodeBlock code, int width) {
        if (code.getLiteral().isEmpty()) {
            return List.of();
        }
        String fence = open.substring(
                0, open.indexOf("\n", code.getSourceSpans().getFirst().getInputIndex()) + 1);
        List<Line> lines = take(open.lastIndexOf("\n") + 1, width);
        open.insert(0, fence);
        return lines;
    }

    private List<Line> takeEarlierLines(List<SourceSpan> lines, int width) {
        return lines.size() <= OPEN_PARAGRAPH_LINES
                ? List.of()
                : take(startOf(lines.get(lines.size() - OPEN_PARAGRAPH_LINES)), width);
    }

    private List<Line> take(int length, int width) {
        List<Line> lines = render(open.substring(0, length), width);
        open.delete(0, length);
        startsBlock = false;
        return lines;
    }

    private List<Line> render(String source, int width) {
        List<Line> lines = new ArrayList<>(MarkdownView.render(source, width));
        if (startsBlock && !lines.isEmpty()) {
            lines.addFirst(Line.EMPTY);
        }
        return lines;
    }

    private Node parseWholeLines() {
        return MarkdownView.parse(open.substring(0, open.lastIndexOf("\n") + 1));
    }

    /** Returns where the span's line starts. */
    private static int startOf(SourceSpan span) {
        return span.getInputIndex() - span.getColumnIndex();
    }
}
