package dev.gyre.internal.model.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.support.ByteLines;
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

    private final ByteLines lines;
    private byte[] data = new byte[512];
    private int dataLength;

    ServerSentEvents(InputStream in) {
        this.lines = new ByteLines(in, HttpModel.MAX_REPLY_BYTES);
    }

    @Override
    public @Nullable Data next() throws IOException {
        dataLength = 0;
        while (lines.next() && lines.ending() != ByteLines.Ending.END_OF_STREAM) {
            if (lines.ending() == ByteLines.Ending.LIMIT) {
                throw tooLarge();
            }
            byte[] buffer = lines.buffer();
            int start = lines.start();
            int end = lines.end() > start && buffer[lines.end() - 1] == '\r' ? lines.end() - 1 : lines.end();
            if (end == start && dataLength > 0) {
                break;
            }
            if (end - start > DATA.length && Arrays.equals(buffer, start, start + DATA.length, DATA, 0, DATA.length)) {
                addData(buffer, start + DATA.length, end);
            }
        }
        return dataLength == 0 ? null : new Data(data, 0, dataLength);
    }

    private void addData(byte[] buffer, int start, int end) throws IOException {
        int from = buffer[start] == ' ' ? start + 1 : start;
        int needed = dataLength + 1 + end - from;
        if (needed > HttpModel.MAX_REPLY_BYTES) {
            throw tooLarge();
        } else if (needed > data.length) {
            data = Arrays.copyOf(data, Math.max(needed, data.length * 2));
        }
        if (dataLength > 0) {
            data[dataLength++] = ' ';
        }
        System.arraycopy(buffer, from, data, dataLength, end - from);
        dataLength += end - from;
    }

    private static IOException tooLarge() {
        return new IOException("an event is larger than " + HttpModel.MAX_REPLY_BYTES + " bytes");
    }
}
