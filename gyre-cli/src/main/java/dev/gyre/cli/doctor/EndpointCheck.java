package dev.gyre.cli.doctor;

import dev.gyre.internal.model.anthropic.Hosting;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.http.Http;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.http.Request;
import dev.gyre.internal.model.http.Response;
import dev.gyre.internal.model.wire.Endpoint;
import dev.gyre.internal.model.wire.KeyedEndpoint;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLException;

/** Asks a provider for its list of models, which tries the address and the key and costs no tokens. */
record EndpointCheck(Provider provider, Workspace workspace, Settings settings) {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    Finding run() {
        boolean messages = provider.dialect() == Provider.Dialect.MESSAGES;
        Endpoint endpoint = new KeyedEndpoint(
                provider, workspace, messages ? "/v1/models" : "/models", messages ? settings.apiKeyHelper() : null);
        Map<String, String> headers = messages ? Map.of("anthropic-version", Hosting.FIRST_VERSION) : Map.of();
        Request request = endpoint.authorize(new Request(endpoint.uri(false), headers, List.of(), LIMIT));
        String address = provider.address(workspace);
        try (Http http = new Http();
                Response response = http.send(Network.of(workspace), request)) {
            return judge(response.status(), address, endpoint);
        } catch (SSLException e) {
            return Finding.fail(
                    "endpoint",
                    address + " has no certificate that Gyre trusts (" + Texts.describe(e)
                            + "). If a company proxy signs it, set GYRE_CA_CERTS to its PEM file.");
        } catch (IOException e) {
            return Finding.fail(
                    "endpoint",
                    address + " cannot be reached (" + Texts.describe(e) + "). Check the network, "
                            + provider.addressVariable() + " and the proxy variables.");
        }
    }

    private Finding judge(int status, String address, Endpoint endpoint) {
        return switch (status) {
            case 200 -> Finding.ok("endpoint", address + " answers, and did not refuse the key.");
            case 401, 403 ->
                Finding.fail(
                        "endpoint", address + " refused the key (HTTP " + status + "). " + endpoint.credentialAdvice());
            case 404, 405 ->
                Finding.warn(
                        "endpoint",
                        address + " answers, but has no list of models, so the key is untried. "
                                + "If requests fail, check the path in " + provider.addressVariable() + ".");
            default ->
                Finding.fail(
                        "endpoint",
                        address + " answered with HTTP " + status + ". "
                                + (status == 429 || status >= 500
                                        ? "Try again later."
                                        : "Check " + provider.addressVariable() + " and the key."));
        };
    }
}
