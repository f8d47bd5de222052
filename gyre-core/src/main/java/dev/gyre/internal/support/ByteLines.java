package dev.gyre.internal.support;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Splits a stream at line feeds without decoding or copying it, and holds one line of bounded length. For one thread. */
public final class ByteLines {
    private static final int FIRST_BUFFER_BYTES = 1024;

    /** A stream that keeps filling the buffer is read in pieces of this size, even if its lines are short. */
    private static final int BULK_BYTES = 32 * 1024;

    /** What ended a line. */
    public enum Ending {
        LINE_FEED,
        END_OF_STREAM,
        /** The line is too long. Moving on skips the rest of it. */
        LIMIT
    }

    private final InputStream in;
    private final int maxBytes;
    private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
    private int start;
    private int end = -1;
    private int filled;
    private Ending ending = Ending.LINE_FEED;

    public ByteLines(InputStream in, int maxBytes) {
        this.in = in;
        this.maxBytes = maxBytes;
    }

    /** Moves to the next line, and returns false if there is none. It reads no further than it must. */
    public boolean next() throws IOException {
        while (ending == Ending.LIMIT) {
            scanFrom(end);
        }
        if (ending == Ending.END_OF_STREAM) {
            return false;
        }
        scanFrom(end + 1);
        return ending != Ending.END_OF_STREAM || end > start;
    }

    public Ending ending() {
        return ending;
    }

    /** Returns the bytes that hold the line, from {@link #start} to {@link #end}, until the next move. */
    public byte[] buffer() {
        return buffer;
    }

    public int start() {
        return start;
    }

    /** Returns the index after the line's last byte, which may be a carriage return. */
    public int end() {
        return end;
    }

    public byte[] copy() {
        return Arrays.copyOfRange(buffer, start, end);
    }

    private void scanFrom(int from) throws IOException {
        start = from;
        end = from;
        do {
            end = lineFeedFrom(end);
            if (end - start > maxBytes) {
                end = start + maxBytes;
                ending = Ending.LIMIT;
                return;
            } else if (end < filled) {
                ending = Ending.LINE_FEED;
                return;
            }
        } while (fill());
        ending = Ending.END_OF_STREAM;
    }

    private int lineFeedFrom(int from) {
        int at = from;
        while (at < filled && buffer[at] != '\n') {
            at++;
        }
        return at;
    }

    /** Reads more of the line, after moving it to the front of the buffer. Returns false at the end of the stream. */
    private boolean fill() throws IOException {
        if (filled == buffer.length && (start == 0 || filled < BULK_BYTES)) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * filled, Math.max(BULK_BYTES, maxBytes + 1)));
        }
        if (start > 0) {
            filled -= start;
            System.arraycopy(buffer, start, buffer, 0, filled);
            start = 0;
            end = filled;
        }
        int count = in.read(buffer, filled, buffer.length - filled);
        filled += Math.max(0, count);
        return count >= 0;
    }
}
