package dev.gyre.cli.terminal.edit;

import dev.gyre.cli.terminal.screen.Area;
import dev.gyre.cli.terminal.screen.Frame;
import dev.gyre.cli.terminal.screen.Key;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Lines;
import dev.gyre.cli.terminal.text.Theme;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Text with a cursor, and the keys that edit it. The cursor moves by whole characters, accents and emoji included. */
public final class TextField {
    private String text = "";
    private int cursor;
    private String cut = "";

    public String text() {
        return text;
    }

    public int cursor() {
        return cursor;
    }

    /** Replaces the text, and puts the cursor at its end. */
    public void set(String newText) {
        replace(0, text.length(), newText);
    }

    public void replace(int start, int end, String replacement) {
        text = text.substring(0, start) + replacement + text.substring(end);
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
        int start = lineStart(cursor);
        int end = lineEnd(cursor);
        List<Line> rows = new ArrayList<>(Lines.wrapped(text.substring(0, start), Theme.PLAIN, width));
        int row = rows.size();
        rows.addAll(Line.of(text.substring(start, end)).wrap(width));
        int offset = Line.of(text.substring(start, cursor)).length();
        while (row < rows.size() - 1 && offset >= rows.get(row).length()) {
            offset -= rows.get(row++).length();
        }
        int column = mark.width() + rows.get(row).head(offset).width();
        if (end < text.length()) {
            rows.addAll(Lines.wrapped(text.substring(end + 1) + "\n", Theme.PLAIN, width));
        }
        Frame whole = new Frame(Lines.hanging(mark, rows), row, column);
        if (rows.size() <= area.height()) {
            return whole;
        }
        return whole.within(area.less(1))
                .over(List.of(Line.of("  row " + (row + 1) + " of " + rows.size(), Theme.DIM)));
    }

    private void moveToLineAt(int start) {
        int column = Line.of(text.substring(lineStart(cursor), cursor)).width();
        int end = lineEnd(start);
        cursor = start;
        for (int used = 0; used < column && cursor < end; cursor = characterRight()) {
            used += Line.of(text.substring(cursor, characterRight())).width();
        }
    }

    private void cut(int start, int end) {
        cut = text.substring(start, end);
        replace(start, end, "");
    }

    private int characterLeft() {
        return cursor == 0 ? 0 : characters().preceding(cursor);
    }

    private int characterRight() {
        return cursor == text.length() ? cursor : characters().following(cursor);
    }

    private BreakIterator characters() {
        BreakIterator characters = BreakIterator.getCharacterInstance(Locale.ROOT);
        characters.setText(text);
        return characters;
    }

    /** Returns the start of the word that ends at the cursor, which is the cursor itself after a space. */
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
        return text.lastIndexOf('\n', at - 1) + 1;
    }

    private int lineEnd(int at) {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }
}
