package dev.gyre.internal.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.http.Request;
import dev.gyre.internal.model.wire.Endpoint;
import dev.gyre.internal.model.wire.Headers;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cloud's addresses for one model, with credentials that are looked up at the first request and after a refusal. */
class CloudEndpoint implements Endpoint {
    static final BigDecimal REGIONAL_SURCHARGE = new BigDecimal("1.1");

    /** Adds credentials to requests. It may keep and renew tokens, and must be thread-safe. */
    interface Authorizer {
        Request authorize(Request request) throws IOException;

        static Authorizer header(String name, String prefix, Workspace workspace, String variable) {
            String value = prefix + Headers.secret(workspace.variable(variable).orElse(""), variable);
            return request -> request.with(Map.of(name, value));
        }
    }

    /** Finds credentials, which may read files and ask a token service. */
    interface Login {
        Authorizer logIn() throws IOException;
    }

    private final Workspace workspace;
    private final URI streaming;
    private final URI whole;
    private final Login login;
    private final String advice;
    private volatile @Nullable Authorizer authorizer;

    CloudEndpoint(Workspace workspace, String streaming, String whole, Login login, String advice) {
        this.workspace = workspace;
        this.streaming = URI.create(streaming);
        this.whole = URI.create(whole);
        this.login = login;
        this.advice = advice;
    }

    /** Reads a variable whose value becomes part of an address, so that it cannot lead to another host. */
    static Optional<String> label(Workspace workspace, String variable) {
        Optional<String> value = workspace.variable(variable).map(String::strip);
        if (value.isPresent() && !value.get().matches("[\\w-]+")) {
            throw new GyreException(variable + " may hold only letters, digits and hyphens.");
        }
        return value;
    }

    static String pathSegment(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%40", "@");
    }

    @Override
    public URI uri(boolean stream) {
        return stream ? streaming : whole;
    }

    @Override
    public void requireReady() {} // only the vendor's library can tell

    @Override
    public Request authorize(Request request) {
        try {
            Authorizer current = authorizer;
            if (current == null) {
                current = login.logIn();
                authorizer = current;
            }
            return current.authorize(request.with(Headers.custom(workspace, Provider.ANTHROPIC.headersVariable())));
        } catch (IOException | RuntimeException e) {
            throw new GyreException("Cannot get credentials: " + Texts.brief(Texts.describe(e), 500) + " " + advice, e);
        }
    }

    @Override
    public boolean forgetCredentials() {
        authorizer = null;
        return true;
    }

    @Override
    public String credentialAdvice() {
        return advice;
    }
}
