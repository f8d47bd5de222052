package dev.gyre.internal.model.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads server-sent events without decoding them. Names of events are skipped, as every model API repeats them in the
 * data. The lines of one event's data are joined by a space, which in JSON means the same as a line break.
 */
final class ServerSentEvents implements EventSource {
    private static final byte[] DATA = "data:".getBytes(UTF_8);

    private final InputStream in;
    private byte[] buffer = new byte[8192];
    private int position;
    private int limit;
    private byte[] data = new byte[512];
    private int dataLength;

    ServerSentEvents(InputStream in) {
        this.in = in;
    }

    @Override
    public @Nullable Data next() throws IOException {
        dataLength = 0;
        for (int lineFeed = findLineFeed(); lineFeed >= 0; lineFeed = findLineFeed()) {
            int start = position;
            int end = lineFeed > start && buffer[lineFeed - 1] == '\r' ? lineFeed - 1 : lineFeed;
            position = lineFeed + 1;
            if (end == start && dataLength > 0) {
                break;
            }
            if (end - start > DATA.length && Arrays.equals(buffer, start, start + DATA.length, DATA, 0, DATA.length)) {
                addData(start + DATA.length, end);
            }
        }
        return dataLength == 0 ? null : new Data(data, 0, dataLength);
    }

    private void addData(int start, int end) throws IOException {
        int from = buffer[start] == ' ' ? start + 1 : start;
        data = withRoom(data, dataLength + 1 + end - from);
        if (dataLength > 0) {
            data[dataLength++] = ' ';
        }
        System.arraycopy(buffer, from, data, dataLength, end - from);
        dataLength += end - from;
    }

    /** Reads until the buffer holds a whole line, and returns where it ends, or -1 if the stream ends first. */
    private int findLineFeed() throws IOException {
        int searched = position;
        while (true) {
            for (int i = searched; i < limit; i++) {
                if (buffer[i] == '\n') {
                    return i;
                }
            }
            if (position > 0) {
                System.arraycopy(buffer, position, buffer, 0, limit - position);
                limit -= position;
                position = 0;
            }
            searched = limit;
            buffer = withRoom(buffer, limit + 1);
            int count = in.read(buffer, limit, buffer.length - limit);
            if (count < 0) {
                return -1;
            }
            limit += count;
        }
    }

    private static byte[] withRoom(byte[] bytes, int needed) throws IOException {
        if (needed > HttpModel.MAX_REPLY_BYTES) {
            throw new IOException("an event is larger than " + HttpModel.MAX_REPLY_BYTES + " bytes");
        }
        return needed <= bytes.length ? bytes : Arrays.copyOf(bytes, Math.max(needed, bytes.length * 2));
    }
}
