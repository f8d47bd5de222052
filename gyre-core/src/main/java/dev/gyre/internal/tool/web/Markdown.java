package dev.gyre.internal.tool.web;

import dev.gyre.internal.support.Texts;
import java.util.StringJoiner;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;

/** Turns a page into Markdown for a model to read: the structure, text and links, without what only a browser needs. */
final class Markdown {
    private static final String UNSEEN = "script, style, noscript, template, svg, iframe, select, [hidden]";

    /** Deeper elements give only their text, which bounds both the stack and the copying. */
    private static final int MAX_DEPTH = 100;

    private Markdown() {}

    static String of(Document page) {
        page.select(UNSEEN).remove();
        String body = inside(page.body(), 0).strip();
        return page.title().isEmpty() || page.selectFirst("h1") != null ? body : "# " + page.title() + "\n\n" + body;
    }

    private static String inside(Element parent, int depth) {
        if (depth > MAX_DEPTH) {
            return parent.text();
        }
        StringBuilder text = new StringBuilder();
        for (Node child : parent.childNodes()) {
            if (child instanceof TextNode words) {
                join(text, words.text());
            } else if (child instanceof Element element) {
                join(text, render(element, depth + 1));
            }
        }
        return text.toString();
    }

    private static String render(Element element, int depth) {
        String tag = element.normalName();
        return switch (tag) {
            case "h1", "h2", "h3", "h4", "h5", "h6" ->
                block("#".repeat(tag.charAt(1) - '0') + " " + oneLine(inside(element, depth)));
            case "br" -> "\n";
            case "hr" -> block("---");
            case "pre" -> block(Texts.fenced("", element.wholeText().replace("\r\n", "\n")));
            case "code", "kbd" -> marked("`", inside(element, depth), "`");
            case "strong", "b" -> marked("**", inside(element, depth), "**");
            case "em", "i" -> marked("*", inside(element, depth), "*");
            case "del", "s" -> marked("~~", inside(element, depth), "~~");
            case "a" -> link(element, inside(element, depth));
            case "img" -> marked("[Image: ", element.attr("alt"), "]");
            case "blockquote" -> block("> " + inside(element, depth).strip().replace("\n", "\n> "));
            case "li" -> item(element, inside(element, depth));
            case "tr" -> row(element, depth);
            default ->
                element.isBlock() && !tag.matches("thead|tbody|tfoot")
                        ? block(inside(element, depth))
                        : inside(element, depth);
        };
    }

    /** Appends a piece, leaving at the seam one space or at most one blank line. */
    private static void join(StringBuilder text, String piece) {
        int end = text.length();
        while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
            end--;
        }
        String rest = piece.stripLeading();
        String left = text.substring(end);
        String right = piece.substring(0, piece.length() - rest.length());
        int breaks = Math.max(breaksIn(left), breaksIn(right));
        text.setLength(end);
        text.append(breaks > 0 ? "\n".repeat(breaks) : (left + right).isEmpty() ? "" : " ")
                .append(rest);
    }

    private static int breaksIn(String space) {
        return (int) Math.min(2, space.chars().filter(c -> c == '\n').count());
    }

    private static String block(String text) {
        return "\n\n" + text.strip() + "\n\n";
    }

    private static String oneLine(String text) {
        return text.strip().replaceAll("\n+", " ");
    }

    /** Marks must touch the words, so the space around those moves outside. */
    private static String marked(String open, String text, String close) {
        if (text.isBlank()) {
            return text;
        }
        return (text.startsWith(" ") ? " " : "") + open + text.strip() + close + (text.endsWith(" ") ? " " : "");
    }

    private static String link(Element anchor, String text) {
        String address = anchor.absUrl("href");
        boolean leadsAway = address.startsWith("http") && !anchor.attr("href").startsWith("#");
        return leadsAway ? marked("[", text, "](" + address + ")") : text;
    }

    private static String item(Element item, String text) {
        Element list = item.parent();
        String mark = list != null && list.nameIs("ol") ? (item.elementSiblingIndex() + 1) + ". " : "- ";
        return "\n" + mark + text.strip().replace("\n\n", "\n").replace("\n", "\n" + " ".repeat(mark.length())) + "\n";
    }

    private static String row(Element row, int depth) {
        StringJoiner cells = new StringJoiner(" | ", "\n| ", " |\n");
        row.children()
                .forEach(cell -> cells.add(oneLine(inside(cell, depth + 1)).replace("|", "\\|")));
        Element group = row.parent();
        boolean first = row.previousElementSibling() == null
                && (group == null || group.nameIs("thead") || group.previousElementSibling() == null);
        return first ? cells + "|---".repeat(row.childrenSize()) + "|\n" : cells.toString();
    }
}
