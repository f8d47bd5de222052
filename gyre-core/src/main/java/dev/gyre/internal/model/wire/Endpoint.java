package dev.gyre.internal.model.wire;

import dev.gyre.internal.model.http.Request;
import java.io.InputStream;
import java.net.URI;

/** Where a model is served, and the credentials for it. */
public interface Endpoint {

    URI uri(boolean stream);

    /** Throws a {@code GyreException} that says what to set, if credentials are plainly missing. */
    void requireReady();

    /** Adds credentials to a request that is otherwise final. Throws a {@code GyreException} if there are none. */
    Request authorize(Request request);

    /** Forgets credentials that the server refused, and returns whether other ones may be had. */
    default boolean forgetCredentials() {
        return false;
    }

    /** Returns a sentence that tells the user what to check when the credentials are refused. */
    String credentialAdvice();

    default EventSource events(InputStream body) {
        return new ServerSentEvents(body);
    }
}
