package dev.gyre.internal.model.http;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;

/** A response and its body, for one thread. Closing it before the body's end closes the connection. */
public final class Response extends InputStream {
    private static final Duration LINGER = Duration.ofMillis(200);
    private static final int MAX_TRAILING_BYTES = 1024;

    private final ClassicHttpResponse response;
    private final StallWatch watch;
    private final InputStream body;

    private boolean ended;

    Response(ClassicHttpResponse response, StallWatch watch) throws IOException {
        this.response = response;
        this.watch = watch;
        HttpEntity entity = response.getEntity();
        this.ended = entity == null || !entity.isStreaming();
        this.body = entity == null ? InputStream.nullInputStream() : entity.getContent();
    }

    public int status() {
        return response.getCode();
    }

    public boolean isSuccess() {
        return status() / 100 == 2;
    }

    /** Returns a header's value, or the empty string. */
    public String header(String name) {
        Header header = response.getFirstHeader(name);
        return header == null ? "" : header.getValue().strip();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (ended) {
            return -1;
        }
        watch.startWaiting();
        try {
            int count = body.read(buffer, offset, length);
            ended = count < 0;
            return count;
        } catch (IOException e) {
            throw watch.explain(e);
        } finally {
            watch.stopWaiting();
        }
    }

    /** Waits briefly for the end of a body whose content is complete, so that the connection can be used again. */
    public void finish() {
        watch.limitTo(LINGER);
        try {
            readNBytes(MAX_TRAILING_BYTES);
        } catch (IOException e) {
            close(); // only the connection is lost
        }
    }

    @Override
    public void close() {
        ended = true;
        watch.close();
    }
}
