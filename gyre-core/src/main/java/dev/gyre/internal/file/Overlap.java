package dev.gyre.internal.file;

import dev.gyre.internal.support.TextLines;

/** How many chars two texts share at their start and, in what is left, at their end. */
public record Overlap(int head, int tail) {
    /** Blocks are compared by the JDK, which is compiled long before a loop here would be. */
    private static final int BLOCK = 256;

    public static Overlap of(String one, String other) {
        int limit = Math.min(one.length(), other.length());
        int head = 0;
        while (head + BLOCK <= limit && one.regionMatches(head, other, head, BLOCK)) {
            head += BLOCK;
        }
        while (head < limit && one.charAt(head) == other.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail + BLOCK <= limit
                && one.regionMatches(one.length() - tail - BLOCK, other, other.length() - tail - BLOCK, BLOCK)) {
            tail += BLOCK;
        }
        while (head + tail < limit && one.charAt(one.length() - tail - 1) == other.charAt(other.length() - tail - 1)) {
            tail++;
        }
        return new Overlap(head, tail);
    }

    /** Shrinks this overlap to the lines that the texts share in full. */
    public Overlap wholeLines(String one, String other) {
        int start = one.length() - tail;
        boolean whole = startsLine(one, start) && startsLine(other, other.length() - tail);
        return new Overlap(
                one.lastIndexOf('\n', head - 1) + 1, whole ? tail : one.length() - TextLines.startOfNext(one, start));
    }

    private static boolean startsLine(String text, int index) {
        return index == 0 || text.charAt(index - 1) == '\n';
    }
}
