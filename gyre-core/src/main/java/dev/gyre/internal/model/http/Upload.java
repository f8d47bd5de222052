package dev.gyre.internal.model.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;

/** A request's body, written from its pieces in a few large writes, and never held as a whole. */
final class Upload extends AbstractHttpEntity {
    /** About what a socket takes without waiting for its peer. */
    private static final int WRITE_SIZE = 64 * 1024;

    private final Request request;
    private final Cancellable exchange;
    private final StallWatch stalls;
    private long length;

    Upload(Request request, Cancellable exchange, StallWatch stalls) {
        super("application/json", null);
        this.stalls = stalls;
        this.request = request;
        this.exchange = exchange;
        for (byte[] piece : request.body()) {
            length += piece.length;
        }
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        try {
            write(out);
        } finally {
            stalls.release(exchange);
        }
    }

    private void write(OutputStream out) throws IOException {
        byte[] buffer = new byte[(int) Math.min(length, WRITE_SIZE)];
        int filled = 0;
        for (byte[] piece : request.body()) {
            for (int from = 0; from < piece.length; ) {
                int count = Math.min(piece.length - from, buffer.length - filled);
                System.arraycopy(piece, from, buffer, filled, count);
                from += count;
                filled += count;
                if (filled == WRITE_SIZE) {
                    stalls.watch(exchange, request.idleLimit());
                    out.write(buffer);
                    filled = 0;
                }
            }
        }
        out.write(buffer, 0, filled);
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
