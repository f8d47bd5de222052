package dev.gyre.internal.cloud;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.auth.oauth2.ComputeEngineCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import dev.gyre.error.GyreException;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.http.Request;
import dev.gyre.internal.model.http.Tls;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Authorizes requests with Google's application default credentials, looked for in a workspace rather than the JVM. */
record GoogleTokens(GoogleCredentials credentials) implements CloudEndpoint.Authorizer {
    private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

    static CloudEndpoint.Authorizer of(Workspace workspace) throws IOException {
        return new GoogleTokens(find(workspace).createScoped(SCOPE));
    }

    @Override
    public Request authorize(Request request) throws IOException {
        Map<String, String> headers = new HashMap<>();
        credentials
                .getRequestMetadata(request.uri())
                .forEach((name, values) -> headers.put(name, String.join(",", values)));
        return request.with(headers);
    }

    @SuppressWarnings("deprecation") // the warning is against files from strangers; this is the user's own, of any type
    private static GoogleCredentials find(Workspace workspace) throws IOException {
        Optional<Path> named =
                workspace.variable("GOOGLE_APPLICATION_CREDENTIALS").map(workspace::resolve);
        Path usual = workspace
                .resolve(workspace.variable("CLOUDSDK_CONFIG").orElse("~/.config/gcloud"))
                .resolve("application_default_credentials.json");
        if (named.isPresent() || Files.exists(usual)) {
            HttpTransport transport = transport(Network.of(workspace));
            try (InputStream in = Files.newInputStream(named.orElse(usual))) {
                return GoogleCredentials.fromStream(in, () -> transport);
            }
        }
        if (Provider.isOn(workspace, "NO_GCE_CHECK")) {
            throw new GyreException("There is no " + usual + ".");
        }
        return ComputeEngineCredentials.create();
    }

    private static HttpTransport transport(Network network) {
        return new NetHttpTransport.Builder()
                .setConnectionFactory(
                        url -> (HttpURLConnection) url.openConnection(network.jdkProxyFor(URI.create(url.toString()))))
                .setSslSocketFactory(Tls.contextFor(network).getSocketFactory())
                .build();
    }
}
