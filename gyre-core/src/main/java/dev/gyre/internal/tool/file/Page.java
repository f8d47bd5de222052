package dev.gyre.internal.tool.file;

import dev.gyre.internal.file.LineReader;
import dev.gyre.tool.FileState;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Numbered lines of a text file, as Read shows them.
 *
 * @param whole the lines, if there are any and none was cut
 */
record Page(String text, FileState.@Nullable Lines whole) {
    private static final int MAX_LINE_CHARS = 2_000;

    /** Kept free for line numbers and the closing notes. */
    private static final int RESERVE = 200;

    /** Reads up to {@code count} lines. A line that is asked for alone may fill the whole page. */
    static Page read(LineReader lines, long first, long count, int resultLimit) throws IOException {
        lines.skipTo(first);
        if (!lines.hasNext()) {
            return new Page(
                    lines.number() == 0 ? "[The file is empty.]" : "[The file ends at line " + lines.number() + ".]",
                    null);
        }
        int room = Math.max(resultLimit - RESERVE, 1);
        int lineLimit = count == 1 ? room : Math.min(room, MAX_LINE_CHARS);
        StringBuilder text = new StringBuilder();
        long last = first - 1;
        boolean cut = false;
        while (last - first + 1 < count && lines.hasNext()) {
            LineReader.Line line = lines.next(lineLimit);
            String shown = line.shown();
            if (!text.isEmpty() && text.length() + shown.length() > room) {
                break;
            }
            text.append(text.isEmpty() ? "" : "\n")
                    .append(line.number())
                    .append('\t')
                    .append(shown);
            last = line.number();
            cut |= line.omitted() > 0;
        }
        if (cut && lineLimit < room) {
            text.append("\n[For more of a long line, read it with limit=1.]");
        }
        if (lines.number() > last || lines.hasNext()) {
            text.append("\n[More follows: offset=").append(last + 1).append(']');
        }
        return new Page(text.toString(), cut ? null : new FileState.Lines(first, last));
    }
}
