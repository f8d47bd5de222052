package dev.gyre.internal.model.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.http.Http;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.http.Request;
import dev.gyre.internal.model.http.Response;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelException.Kind;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;

/** A model behind HTTP: makes one attempt, in any {@link Api} and at any {@link Endpoint}, and classifies its failure. */
public final class HttpModel implements Model {
    static final int MAX_REPLY_BYTES = 64 * 1024 * 1024;
    private static final int MAX_ERROR_BYTES = 64 * 1024;

    /** A server that does not stream is silent until it has finished. */
    private static final Duration LEAST_WAIT_FOR_WHOLE_REPLY = Duration.ofMinutes(20);

    private final Http http;
    private final Network network;
    private final Endpoint endpoint;
    private final Api api;
    private final Supplier<ModelInfo> info;

    public HttpModel(Http http, Network network, Endpoint endpoint, Api api, Supplier<ModelInfo> info) {
        this.http = http;
        this.network = network;
        this.endpoint = endpoint;
        this.api = api;
        this.info = info;
    }

    @Override
    public ModelInfo info() {
        return info.get();
    }

    @Override
    public void requireReady() {
        endpoint.requireReady();
    }

    @Override
    public Reply send(ModelRequest request, Listener listener) throws ModelException {
        try {
            return attempt(request, listener);
        } catch (ModelException e) {
            if (Objects.equals(e.status(), 401) && endpoint.forgetCredentials()) {
                return attempt(request, listener);
            }
            throw e;
        }
    }

    private Reply attempt(ModelRequest request, Listener listener) throws ModelException {
        Request post = prepare(request);
        Api.ReplyReader reader = api.reader(request, listener);
        ModelException failure;
        try (Response response = http.send(network, post)) {
            read(response, reader);
            return reader.reply();
        } catch (ModelException e) {
            failure = e;
        } catch (IOException e) {
            failure = lostConnection(e, post);
        } catch (JacksonException e) {
            failure = new ModelException(
                    Kind.SERVER_ERROR,
                    "The reply from " + post.uri().getAuthority() + " is malformed: " + e.getOriginalMessage(),
                    e);
        }
        throw unlessInterrupted(forUser(failure, post)).withCharges(reader.charges());
    }

    private Request prepare(ModelRequest request) throws ModelException {
        ModelOptions options = request.options();
        Duration silence = options.stream()
                ? options.idleLimit()
                : Collections.max(List.of(options.idleLimit(), LEAST_WAIT_FOR_WHOLE_REPLY));
        List<byte[]> body = api.body(request);
        Map<String, String> headers = api.headers(request);
        try {
            return endpoint.authorize(new Request(endpoint.uri(options.stream()), headers, body, silence));
        } catch (GyreException e) {
            throw unlessInterrupted(new ModelException(Kind.AUTHENTICATION_FAILED, Texts.describe(e), e));
        }
    }

    private void read(Response response, Api.ReplyReader reader) throws IOException, ModelException {
        if (!response.isSuccess()) {
            throw Failures.ofResponse(response, new String(response.readNBytes(MAX_ERROR_BYTES), UTF_8));
        }
        String type = response.header("content-type");
        if (type.startsWith("application/json")) {
            reader.whole(Json.parse(response.readNBytes(MAX_REPLY_BYTES)));
            return;
        }
        if (type.startsWith("text/html")) {
            throw new ModelException(
                    Kind.INVALID_REQUEST,
                    "The server answered with a web page. Check the provider's address and the proxy.");
        }
        EventSource events = endpoint.events(response);
        EventSource.Data data = events.next();
        while (data != null && reader.event(data)) {
            if (Thread.currentThread().isInterrupted()) {
                throw new IOException("interrupted");
            }
            data = events.next();
        }
        response.finish();
    }

    private static ModelException lostConnection(IOException cause, Request post) {
        String server = post.uri().getAuthority();
        if (cause.getCause() instanceof CertificateException) {
            String advice = ". If your company has its own authority, set GYRE_CA_CERTS to its PEM file.";
            return new ModelException(
                            Kind.CONNECTION,
                            "The certificate of " + server + " is not trusted: " + cause.getMessage() + advice,
                            cause)
                    .withRetryable(false);
        }
        String what = cause.getClass() == SocketTimeoutException.class
                ? "it was silent for " + post.idleLimit().toMillis() / 1000.0 + " s"
                : Texts.describe(cause);
        return new ModelException(Kind.CONNECTION, "The connection to " + server + " failed: " + what, cause);
    }

    /** Takes credentials out of a failure's message, and puts advice in. */
    private ModelException forUser(ModelException failure, Request post) {
        String message = Headers.hideSecrets(requireNonNullElse(failure.getMessage(), ""), post);
        String advice = switch (failure.kind()) {
            case AUTHENTICATION_FAILED -> " " + endpoint.credentialAdvice();
            case MODEL_NOT_FOUND ->
                " Check the model's name (`gyre models` lists the known ones) and the address " + post.uri() + ".";
            default -> "";
        };
        String stop = advice.isEmpty() || message.endsWith(".") ? "" : ".";
        ModelException shown = new ModelException(failure.kind(), message + stop + advice, failure.getCause())
                .withRetryable(failure.retryable())
                .withRetryAfter(failure.retryAfter())
                .withOverflow(failure.overflow());
        Integer status = failure.status();
        return status == null ? shown : shown.withStatus(status);
    }

    private static ModelException unlessInterrupted(ModelException failure) {
        return Thread.currentThread().isInterrupted()
                ? new ModelException(Kind.INTERRUPTED, "The request was interrupted.")
                : failure;
    }
}
