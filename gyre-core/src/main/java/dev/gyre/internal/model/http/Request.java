package dev.gyre.internal.model.http;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An HTTP request.
 *
 * @param body its pieces in order, which are shared and not copied; none makes this a GET, and any a POST of JSON
 * @param idleLimit how long the server may stay silent
 */
public record Request(URI uri, Map<String, String> headers, List<byte[]> body, Duration idleLimit) {

    /** Returns this request with more headers, which replace any of the same name in any letter case. */
    public Request with(Map<String, String> more) {
        Map<String, String> merged = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        merged.putAll(headers);
        merged.putAll(more);
        return new Request(uri, merged, body, idleLimit);
    }

    public InputStream bodyAsStream() {
        return new SequenceInputStream(Collections.enumeration(
                body.stream().map(ByteArrayInputStream::new).toList()));
    }

    @Override
    public String toString() {
        return "Request[" + uri.getHost() + "]"; // the headers hold credentials
    }
}
