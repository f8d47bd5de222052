package dev.gyre.cli.terminal.edit;

import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.text.Words;
import dev.gyre.internal.support.TextLines;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text with a cursor, and the keys that edit it. The cursor moves by whole characters, accents and emoji included. Only
 * the text near the cursor is laid out, so keys stay quick after a large paste.
 */
public final class TextField {
    /** What a reader sees as one character. */
    private static final Pattern CHARACTER = Pattern.compile("\\X");

    /** How many {@code char}s on either side of the cursor are looked at, which is more than a frame shows. */
    private static final int REACH = 4096;

    private final StringBuilder text = new StringBuilder();
    private int cursor;
    private String cut = "";

    public String text() {
        return text.toString();
    }

    public boolean isEmpty() {
        return text.isEmpty();
    }

    public int cursor() {
        return cursor;
    }

    /** Replaces the text, and puts the cursor at its end. */
    public void set(String newText) {
        replace(0, text.length(), newText);
    }

    public void replace(int start, int end, String replacement) {
        text.replace(start, end, replacement);
        cursor = start + replacement.length();
    }

    /** Applies an editing key, and ignores any other. */
    public void press(Key key) {
        switch (key.kind()) {
            case TEXT, PASTE -> replace(cursor, cursor, key.text());
            case NEW_LINE -> replace(cursor, cursor, "\n");
            case YANK -> replace(cursor, cursor, cut);
            case BACKSPACE -> replace(characterLeft(), cursor, "");
            case DELETE, CONTROL_D -> replace(cursor, characterRight(), "");
            case CUT_WORD_LEFT -> cut(wordLeft(), cursor);
            case CUT_WORD_RIGHT -> cut(cursor, wordRight());
            case CUT_TO_START -> cut(Math.min(lineStart(cursor), characterLeft()), cursor);
            case CUT_TO_END -> cut(cursor, Math.max(lineEnd(cursor), characterRight()));
            case LEFT -> cursor = characterLeft();
            case RIGHT -> cursor = characterRight();
            case WORD_LEFT -> cursor = wordLeft();
            case WORD_RIGHT -> cursor = wordRight();
            case HOME -> cursor = lineStart(cursor);
            case END -> cursor = lineEnd(cursor);
            default -> {}
        }
    }

    /** Goes to the line above, and returns whether there is one. */
    boolean moveUp() {
        int start = lineStart(cursor);
        if (start > 0) {
            moveToLineAt(lineStart(start - 1));
        }
        return start > 0;
    }

    /** Goes to the line below, and returns whether there is one. */
    boolean moveDown() {
        int end = lineEnd(cursor);
        if (end < text.length()) {
            moveToLineAt(end + 1);
        }
        return end < text.length();
    }

    /** Lays the text out after a mark. Of a text that is too tall, the part around the cursor is shown. */
    public Frame frame(Line mark, Area area) {
        int width = area.width() - mark.width() - 1;
        // The start moves in whole steps, so that a long line does not wrap anew with each key.
        int from = Math.max(0, cursor / REACH - 1) * REACH;
        int to = Math.min(text.length(), cursor + REACH);
        int start = Math.max(from, lineStart(cursor));
        int end = Math.min(to, lineEnd(cursor));
        List<Line> rows = new ArrayList<>(Lines.wrapped(text.substring(from, start), Theme.PLAIN, width));
        int row = rows.size();
        rows.addAll(Line.of(text.substring(start, end)).wrap(width));
        int offset = Line.of(text.substring(start, cursor)).length();
        while (row < rows.size() - 1 && offset >= rows.get(row).length()) {
            offset -= rows.get(row++).length();
        }
        int column = mark.width() + rows.get(row).head(offset).width();
        if (end < to) {
            rows.addAll(Lines.wrapped(text.substring(end + 1, to) + "\n", Theme.PLAIN, width));
        }
        Frame near = new Frame(Lines.hanging(mark, rows), row, column);
        if (rows.size() <= area.height() && to - from == text.length()) {
            return near;
        }
        String whole = text();
        String place = "  line " + TextLines.numberAt(whole, cursor) + " of "
                + TextLines.numberAt(whole, whole.length()) + " · " + Words.count(whole.length(), "character");
        return near.within(area.less(1)).over(List.of(Line.of(place, Theme.DIM)));
    }

    private void moveToLineAt(int start) {
        int column = Line.of(text.substring(lineStart(cursor), cursor)).width();
        Matcher characters = characters(start, lineEnd(start));
        cursor = start;
        for (int used = 0; used < column && characters.find(); cursor = characters.end()) {
            used += Line.of(characters.group()).width();
        }
    }

    private void cut(int start, int end) {
        cut = text.substring(start, end);
        replace(start, end, "");
    }

    private int characterLeft() {
        Matcher characters = characters(Math.max(cursor - REACH, lineStart(cursor - 1)), cursor);
        int last = 0;
        while (characters.find()) {
            last = characters.start();
        }
        return last;
    }

    private int characterRight() {
        Matcher characters = characters(cursor, text.length());
        return characters.find() ? characters.end() : cursor;
    }

    private Matcher characters(int start, int end) {
        return CHARACTER.matcher(text).region(start, end);
    }

    /** Returns the word that ends at the cursor, which is empty after a space. */
    String word() {
        return text.substring(wordStart(), cursor);
    }

    int wordStart() {
        return skipLeft(cursor, false);
    }

    private int wordLeft() {
        return skipLeft(skipLeft(cursor, true), false);
    }

    private int wordRight() {
        return skipRight(skipRight(cursor, true), false);
    }

    private int skipLeft(int from, boolean spaces) {
        int at = from;
        while (at > 0 && Character.isWhitespace(text.charAt(at - 1)) == spaces) {
            at--;
        }
        return at;
    }

    private int skipRight(int from, boolean spaces) {
        int at = from;
        while (at < text.length() && Character.isWhitespace(text.charAt(at)) == spaces) {
            at++;
        }
        return at;
    }

    private int lineStart(int at) {
        return text.lastIndexOf("\n", at - 1) + 1;
    }

    private int lineEnd(int at) {
        int end = text.indexOf("\n", at);
        return end < 0 ? text.length() : end;
    }
}
