package dev.gyre.internal.file;

import dev.gyre.internal.support.TextLines;
import java.util.ArrayList;
import java.util.List;

/**
 * A diff in the format of {@code diff -u}.
 *
 * @param text empty if nothing changed
 * @param firstLine the first line that differs, counted from 1, or 0 if none does
 */
public record UnifiedDiff(String text, int added, int removed, int firstLine) {
    private static final int CONTEXT = 3;

    /** Compares two versions of a file. Only the region between the first and last difference is split into lines. */
    public static UnifiedDiff between(String name, String before, String after) {
        if (before.equals(after)) {
            return new UnifiedDiff("", 0, 0, 0);
        }
        Overlap same = Overlap.of(before, after).wholeLines(before, after);
        List<String> oldLines = TextLines.split(before.substring(same.head(), before.length() - same.tail()));
        List<String> newLines = TextLines.split(after.substring(same.head(), after.length() - same.tail()));
        List<LineChange> changes = LineChange.between(oldLines, newLines);

        List<String> lead = TextLines.split(before.substring(linesBack(before, same.head()), same.head()));
        int tailStart = before.length() - same.tail();
        List<String> region = new ArrayList<>(lead);
        region.addAll(oldLines);
        region.addAll(TextLines.split(before.substring(tailStart, linesOn(before, tailStart))));

        int firstLine = TextLines.numberAt(before, same.head());
        StringBuilder text = new StringBuilder();
        text.append("--- ").append(name).append("\n+++ ").append(name).append('\n');
        Hunks hunks = new Hunks(text, region, lead.size(), newLines, firstLine);
        int added = 0;
        int removed = 0;
        int first = 0;
        for (int i = 0; i < changes.size(); i++) {
            LineChange change = changes.get(i);
            added += change.newEnd() - change.newStart();
            removed += change.oldEnd() - change.oldStart();
            if (i + 1 == changes.size() || changes.get(i + 1).oldStart() - change.oldEnd() > 2 * CONTEXT) {
                hunks.print(changes.subList(first, i + 1));
                first = i + 1;
            }
        }
        return new UnifiedDiff(text.toString(), added, removed, firstLine);
    }

    private static int linesBack(String text, int from) {
        int start = from;
        for (int i = 0; i < CONTEXT; i++) {
            start = text.lastIndexOf('\n', start - 2) + 1;
        }
        return start;
    }

    private static int linesOn(String text, int from) {
        int end = from;
        for (int i = 0; i < CONTEXT; i++) {
            end = TextLines.startOfNext(text, end);
        }
        return end;
    }

    /** Prints changes to a region of old lines, which starts with {@code lead} lines of context. */
    private record Hunks(StringBuilder text, List<String> region, int lead, List<String> newLines, int firstLine) {
        void print(List<LineChange> changes) {
            LineChange first = changes.getFirst();
            LineChange last = changes.getLast();
            int before = Math.min(CONTEXT, lead + first.oldStart());
            int after = Math.min(CONTEXT, region.size() - lead - last.oldEnd());
            range("@@ -", first.oldStart() - before, last.oldEnd() + after);
            range(" +", first.newStart() - before, last.newEnd() + after);
            text.append(" @@\n");
            int next = lead + first.oldStart() - before;
            for (LineChange change : changes) {
                print(' ', region.subList(next, lead + change.oldStart()));
                next = lead + change.oldEnd();
                print('-', region.subList(lead + change.oldStart(), next));
                print('+', newLines.subList(change.newStart(), change.newEnd()));
            }
            print(' ', region.subList(next, next + after));
        }

        private void print(char sign, List<String> lines) {
            for (String line : lines) {
                text.append(sign).append(line).append(line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n");
            }
        }

        /** An empty range is named by the line before it. */
        private void range(String prefix, int start, int end) {
            text.append(prefix)
                    .append(firstLine + start - (start == end ? 1 : 0))
                    .append(',')
                    .append(end - start);
        }
    }
}
