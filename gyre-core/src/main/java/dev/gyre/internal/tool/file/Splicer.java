package dev.gyre.internal.tool.file;

import dev.gyre.internal.file.Overlap;
import dev.gyre.internal.support.TextLines;
import java.util.HashSet;
import java.util.Set;

/**
 * Replaces parts of a text that the model knows with LF line ends, while the file may have CRLF, or both. What is not
 * replaced is copied as it is, and new lines end as most lines do. For one thread and one pass.
 */
final class Splicer {
    /** Room for a usual edit, so that it does not double the buffer of a large file. */
    private static final int USUAL_GROWTH = 16 * 1024;

    private final String raw;
    private final String plain;
    private final boolean mostlyCrlf;
    private final StringBuilder result;
    private int rawAt;
    private int plainAt;

    Splicer(String raw) {
        this.raw = raw;
        this.plain = withLf(raw);
        int crlfEnds = raw.length() - plain.length();
        this.mostlyCrlf = crlfEnds > 0 && 2 * crlfEnds >= TextLines.numberAt(plain, plain.length()) - 1;
        this.result = new StringBuilder(raw.length() + USUAL_GROWTH);
    }

    static String withLf(String text) {
        return text.replace("\r\n", "\n");
    }

    /** Returns the text with LF line ends. */
    String plain() {
        return plain;
    }

    /** Replaces a range of {@link #plain}, which must come after any range replaced before. */
    void replace(int start, int end, String replacement) {
        Overlap same = Overlap.of(plain.substring(start, end), replacement);
        int copyFrom = rawAt;
        result.append(raw, copyFrom, advanceTo(start + same.head()));
        int dropFrom = rawAt;
        String dropped = raw.substring(dropFrom, advanceTo(end - same.tail()));
        String added = replacement.substring(same.head(), replacement.length() - same.tail());

        Set<String> droppedLines = new HashSet<>(TextLines.split(dropped));
        for (String lf : TextLines.split(added)) {
            String crlf = lf.replace("\n", "\r\n");
            String usual = mostlyCrlf ? crlf : lf;
            String odd = mostlyCrlf ? lf : crlf;
            boolean keepsOddEnd = lf.length() > 1 && droppedLines.contains(odd) && !droppedLines.contains(usual);
            result.append(keepsOddEnd ? odd : usual);
        }
    }

    String finish() {
        return result.append(raw, rawAt, raw.length()).toString();
    }

    /** Moves to an index of the plain text and returns the same place in the raw text, before any CR. */
    private int advanceTo(int index) {
        if (raw.length() == plain.length()) {
            plainAt = index;
            rawAt = index;
        }
        for (; plainAt < index; plainAt++) {
            rawAt += raw.charAt(rawAt) == plain.charAt(plainAt) ? 1 : 2;
        }
        return rawAt;
    }
}
