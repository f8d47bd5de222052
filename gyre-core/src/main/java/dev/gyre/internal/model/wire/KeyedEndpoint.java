package dev.gyre.internal.model.wire;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.http.Request;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A provider's endpoint, with a key from the environment or from a helper. */
public final class KeyedEndpoint implements Endpoint {
    public static final String TOKEN_VARIABLE = "ANTHROPIC_AUTH_TOKEN";

    private final Provider provider;
    private final Workspace workspace;
    private final String path;
    private final @Nullable Callable<String> helper;
    private volatile @Nullable String helperKey;
    private volatile @Nullable URI uri;

    /** The helper, if any, is asked for a key only if the environment has none. */
    public KeyedEndpoint(Provider provider, Workspace workspace, String path, @Nullable Callable<String> helper) {
        this.provider = provider;
        this.workspace = workspace;
        this.path = path;
        this.helper = helper;
    }

    @Override
    public URI uri(boolean stream) {
        URI known = uri;
        if (known == null) {
            known = URI.create(provider.address(workspace) + path);
            uri = known;
        }
        return known;
    }

    @Override
    public void requireReady() {
        uri(true);
        if (variable() == null && helper == null && !provider.has(Provider.Quirk.KEY_OPTIONAL)) {
            throw new GyreException("No API key for " + provider.name() + ". Set one with `export "
                    + provider.keyVariable() + "=...`, or run `gyre demo` to see Gyre work without a key.");
        }
    }

    @Override
    public Request authorize(Request request) {
        requireReady();
        Map<String, String> headers = new HashMap<>();
        String variable = variable();
        String key =
                variable != null ? workspace.variable(variable).orElseThrow() : helper != null ? keyFrom(helper) : null;
        if (key != null) {
            key = Headers.secret(key, variable == null ? "The output of apiKeyHelper" : variable);
            boolean messages = provider.dialect() == Provider.Dialect.MESSAGES;
            if (messages && !TOKEN_VARIABLE.equals(variable)) {
                headers.put("x-api-key", key);
            }
            // A helper may give a key or a gateway's token, so what it gives goes both ways.
            if (!messages || !provider.keyVariable().equals(variable)) {
                headers.put("authorization", "Bearer " + key);
            }
        }
        return request.with(headers).with(Headers.custom(workspace, provider.headersVariable()));
    }

    @Override
    public boolean forgetCredentials() {
        helperKey = null;
        return helper != null && variable() == null;
    }

    @Override
    public String credentialAdvice() {
        return "Check " + requireNonNullElse(variable(), helper == null ? provider.keyVariable() : "apiKeyHelper")
                + ".";
    }

    /** Returns the name of the variable that holds the key, or null if none does. */
    private @Nullable String variable() {
        if (provider.dialect() == Provider.Dialect.MESSAGES
                && workspace.variable(TOKEN_VARIABLE).isPresent()) {
            return TOKEN_VARIABLE;
        }
        return workspace.variable(provider.keyVariable()).isPresent() ? provider.keyVariable() : null;
    }

    private String keyFrom(Callable<String> source) {
        String key = helperKey;
        if (key == null) {
            try {
                key = source.call();
            } catch (Exception e) {
                if (e instanceof InterruptedException) {
                    Thread.currentThread().interrupt();
                }
                throw new GyreException("apiKeyHelper failed: " + Texts.describe(e), e);
            }
            helperKey = key;
        }
        return key;
    }
}
