package dev.gyre.internal.model.http;

import java.io.ByteArrayInputStream;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;
import java.io.SequenceInputStream;
import org.apache.hc.core5.concurrent.Cancellable;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;

/** A request's body, written from its pieces in a few large writes, and never held as a whole. */
final class Upload extends AbstractHttpEntity {
    /** About what a socket takes without waiting for its peer. */
    private static final int WRITE_SIZE = 64 * 1024;

    private static final int SLOWEST_BYTES_PER_SECOND = 50_000;

    private final Request request;
    private final Cancellable exchange;
    private long length;

    Upload(Request request, Cancellable exchange) {
        super("application/json", null);
        this.request = request;
        this.exchange = exchange;
        for (byte[] piece : request.body()) {
            length += piece.length;
        }
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        // A socket's time-out covers reads alone, so a server that stops reading needs a timer.
        CompletableFuture<Boolean> stalled = new CompletableFuture<>();
        if (length > WRITE_SIZE) {
            long limit = request.idleLimit().plusSeconds(length / SLOWEST_BYTES_PER_SECOND).toMillis();
            var unused = stalled.completeOnTimeout(true, limit, TimeUnit.MILLISECONDS).thenAccept(this::cancelIf);
        }
        try {
            write(out);
        } finally {
            stalled.complete(false);
        }
    }

    private void cancelIf(boolean stalled) {
        if (stalled) {
            exchange.cancel();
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
                if (filled == buffer.length) {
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
