package dev.gyre.internal.support;

import java.util.ArrayList;
import java.util.List;

/** Finds the lines of a text. Unlike in {@link String#lines}, only a line feed ends one. */
public final class TextLines {
    private TextLines() {}

    /** Returns the line, counted from 1, that holds the char at this index. */
    public static int numberAt(String text, int index) {
        int line = 1;
        for (int end = text.indexOf('\n'); end >= 0 && end < index; end = text.indexOf('\n', end + 1)) {
            line++;
        }
        return line;
    }

    /** Splits text into lines that keep their ends. */
    public static List<String> split(String text) {
        List<String> lines = new ArrayList<>();
        int start = 0;
        while (start < text.length()) {
            int end = startOfNext(text, start);
            lines.add(text.substring(start, end));
            start = end;
        }
        return lines;
    }

    /** Returns the index after the end of the line that holds the char at this index. */
    public static int startOfNext(String text, int index) {
        int end = text.indexOf('\n', index);
        return end < 0 ? text.length() : end + 1;
    }
}
