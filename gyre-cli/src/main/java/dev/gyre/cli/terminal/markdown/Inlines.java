package dev.gyre.cli.terminal.markdown;

import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Theme;
import java.util.ArrayList;
import java.util.List;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.jline.utils.AttributedStyle;

/** Styles the text inside a block. Its line breaks are kept, since a model means those that it writes. */
final class Inlines {
    private final List<List<Line>> lines = new ArrayList<>();

    private Inlines() {
        lines.add(new ArrayList<>());
    }

    static List<Line> of(Node block, AttributedStyle style) {
        Inlines inlines = new Inlines();
        inlines.addChildren(block, style);
        return inlines.lines.stream().map(Line::join).toList();
    }

    private void addChildren(Node parent, AttributedStyle style) {
        for (Node node : MarkdownView.children(parent)) {
            switch (node) {
                case Text text -> add(text.getLiteral(), style);
                case Code code -> add(code.getLiteral(), style.foreground(AttributedStyle.CYAN));
                case HtmlInline html -> add(html.getLiteral(), style);
                case Emphasis emphasis -> addChildren(node, style.italic());
                case StrongEmphasis strong -> addChildren(node, style.bold());
                case Link link -> addLink(node, link.getDestination(), style);
                case Image image -> addLink(node, image.getDestination(), style);
                case SoftLineBreak soft -> lines.add(new ArrayList<>());
                case HardLineBreak hard -> lines.add(new ArrayList<>());
                default -> addChildren(node, style);
            }
        }
    }

    /** The address is always shown, so that a label cannot pass for it. */
    private void addLink(Node link, String address, AttributedStyle style) {
        addChildren(link, style.underline());
        if (!(link.getFirstChild() instanceof Text label && label.getLiteral().equals(address))) {
            add(" (" + address + ")", Theme.DIM);
        }
    }

    private void add(String text, AttributedStyle style) {
        lines.getLast().add(Line.of(text, style));
    }
}
