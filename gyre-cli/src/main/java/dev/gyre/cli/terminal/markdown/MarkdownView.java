package dev.gyre.cli.terminal.markdown;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Lays out Markdown's blocks. */
public final class MarkdownView {
    private static final int MAX_NESTING = 24;
    private static final Parser PARSER = Parser.builder()
            .extensions(List.of(TablesExtension.create()))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS)
            .maxOpenBlockParsers(MAX_NESTING)
            .maxInlineNesting(MAX_NESTING)
            .build();
    private static final int MAX_RULE_WIDTH = 40;

    private MarkdownView() {}

    public static List<Line> render(String markdown, int width) {
        return blocks(parse(markdown), width, true);
    }

    static Node parse(String markdown) {
        return PARSER.parse(markdown);
    }

    static List<Node> children(Node parent) {
        return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext)
                .toList();
    }

    private static List<Line> blocks(Node parent, int width, boolean spaced) {
        List<Line> lines = new ArrayList<>();
        for (Node child : children(parent)) {
            if (spaced && !lines.isEmpty()) {
                lines.add(Line.EMPTY);
            }
            lines.addAll(block(child, width));
        }
        return lines;
    }

    private static List<Line> block(Node node, int width) {
        return switch (node) {
            case Heading heading ->
                wrap(Inlines.of(heading, heading.getLevel() <= 2 ? Theme.ACCENT.bold() : Theme.STRONG), width);
            case FencedCodeBlock code -> code(code.getLiteral(), code.getInfo(), width);
            case IndentedCodeBlock code -> code(code.getLiteral(), "", width);
            case BlockQuote quote -> Lines.prefixed(Line.of("│ ", Theme.DIM), blocks(quote, width - 2, true));
            case ListBlock list -> list(list, width);
            case TableBlock table -> new TableView(table).render(width);
            case ThematicBreak rule -> List.of(Line.of("─".repeat(Math.clamp(width, 1, MAX_RULE_WIDTH)), Theme.DIM));
            case HtmlBlock html -> Lines.wrapped(html.getLiteral(), Theme.PLAIN, width);
            case LinkReferenceDefinition link ->
                Lines.wrapped("[" + link.getLabel() + "]: " + link.getDestination(), Theme.DIM, width);
            default -> wrap(Inlines.of(node, Theme.PLAIN), width);
        };
    }

    private static List<Line> list(ListBlock list, int width) {
        List<Line> lines = new ArrayList<>();
        int number = list instanceof OrderedList ordered ? ordered.getMarkerStartNumber() : 0;
        for (Node item : children(list)) {
            Line mark = Line.of(list instanceof OrderedList ? number + ". " : "• ", Theme.ACCENT);
            List<Line> content = blocks(item, width - mark.width(), false);
            lines.addAll(Lines.hanging(mark, content.isEmpty() ? List.of(Line.EMPTY) : content));
            number++;
        }
        return lines;
    }

    private static List<Line> code(String code, String language, int width) {
        Highlighter highlighter = Highlighter.of(language);
        return Lines.prefixed(
                Line.spaces(2),
                code.lines()
                        .flatMap(line -> highlighter.apply(line).fold(width - 2).stream())
                        .toList());
    }

    private static List<Line> wrap(List<Line> lines, int width) {
        return lines.stream().flatMap(line -> line.wrap(width).stream()).toList();
    }
}
