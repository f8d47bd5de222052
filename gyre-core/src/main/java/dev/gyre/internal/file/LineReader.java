package dev.gyre.internal.file;

import dev.gyre.internal.support.Texts;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;

/** Reads lines in bounded memory, however long they are. Only LF and CRLF end a line. For one thread. */
public final class LineReader implements Closeable {
    private final Reader reader;
    private final char[] buffer = new char[8_192];
    private String chunk = "";
    private int position;
    private long number;

    /**
     * A line without its end.
     *
     * @param number counted from 1
     * @param omitted how many more chars it has
     */
    public record Line(long number, String text, long omitted) {
        /** Returns the text, with a note if it was cut. */
        public String shown() {
            return omitted == 0 ? text : text + "… [" + omitted + " more characters]";
        }
    }

    public LineReader(Content content, Encoding encoding) throws IOException {
        this.reader = encoding.reader(content.open());
    }

    /** Returns the number of the last line that was read or skipped. */
    public long number() {
        return number;
    }

    public boolean hasNext() throws IOException {
        if (position == chunk.length()) {
            chunk = new String(buffer, 0, Math.max(0, reader.read(buffer)));
            position = 0;
        }
        return position < chunk.length();
    }

    /** Moves on so that this line comes next, or to the end of the file. */
    public void skipTo(long line) throws IOException {
        while (number + 1 < line && hasNext()) {
            int end = chunk.indexOf('\n', position);
            if (end < 0) {
                next(0);
            } else {
                position = end + 1;
                number++;
            }
        }
    }

    /** Returns the start of the next line, which must exist. */
    public Line next(int maxChars) throws IOException {
        StringBuilder kept = new StringBuilder();
        long length = 0;
        boolean afterReturn = false;
        boolean ended = false;
        while (!ended && hasNext()) {
            int newline = chunk.indexOf('\n', position);
            ended = newline >= 0;
            int end = ended ? newline : chunk.length();
            // One char more than is wanted shows whether the cut would split a surrogate pair.
            kept.append(chunk, position, position + Math.min(end - position, maxChars + 1 - kept.length()));
            afterReturn = end > position ? chunk.charAt(end - 1) == '\r' : afterReturn;
            length += end - position;
            position = ended ? end + 1 : end;
        }
        length -= ended && afterReturn ? 1 : 0;
        String text = Texts.head(kept.toString(), (int) Math.min(length, maxChars));
        return new Line(++number, text, length - text.length());
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
