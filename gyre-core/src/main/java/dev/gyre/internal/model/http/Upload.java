package dev.gyre.internal.model.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;

/** A request's body, written from its pieces and never held as a whole. */
final class Upload extends AbstractHttpEntity {
    /** How much the server must take at a time to count as reading. */
    private static final int STRIDE = 64 * 1024;

    private final Request request;
    private final StallWatch watch;
    private long length;

    Upload(Request request, StallWatch watch) {
        super("application/json", null);
        this.request = request;
        this.watch = watch;
        for (byte[] piece : request.body()) {
            length += piece.length;
        }
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        int written = 0;
        for (byte[] piece : request.body()) {
            for (int from = 0; from < piece.length; from += STRIDE) {
                int count = Math.min(piece.length - from, STRIDE);
                out.write(piece, from, count);
                written += count;
                if (written >= STRIDE) {
                    written = 0;
                    watch.startWaiting();
                }
            }
        }
    }

    @Override
    public InputStream getContent() {
        return request.bodyAsStream();
    }

    @Override
    public long getContentLength() {
        return length;
    }

    @Override
    public boolean isRepeatable() {
        return true;
    }

    @Override
    public boolean isStreaming() {
        return false;
    }

    @Override
    public void close() {}
}
