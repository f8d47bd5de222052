package dev.gyre.internal.cloud;

import static java.util.Objects.requireNonNullElse;

import com.microsoft.aad.msal4j.ClientCredentialFactory;
import com.microsoft.aad.msal4j.ClientCredentialParameters;
import com.microsoft.aad.msal4j.ConfidentialClientApplication;
import com.microsoft.aad.msal4j.IAuthenticationResult;
import com.microsoft.aad.msal4j.IClientCredential;
import com.microsoft.aad.msal4j.ManagedIdentityApplication;
import com.microsoft.aad.msal4j.ManagedIdentityId;
import com.microsoft.aad.msal4j.ManagedIdentityParameters;
import dev.gyre.error.GyreException;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.http.Request;
import dev.gyre.internal.model.http.Tls;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Authorizes requests with Microsoft Entra tokens, each kept until shortly before it expires. */
final class EntraTokens implements CloudEndpoint.Authorizer {
    private static final String RESOURCE = "https://ai.azure.com";
    private static final int LIMIT_SECONDS = 60;
    private static final Duration MARGIN = Duration.ofMinutes(5);

    private final Clock clock;
    private final Callable<Future<IAuthenticationResult>> tokens;
    private volatile @Nullable IAuthenticationResult token;

    private EntraTokens(Clock clock, Callable<Future<IAuthenticationResult>> tokens) {
        this.clock = clock;
        this.tokens = tokens;
    }

    static CloudEndpoint.Authorizer of(Workspace workspace) throws IOException {
        Optional<String> client = workspace.variable("AZURE_CLIENT_ID");
        if (workspace
                .variable("AZURE_TOKEN_CREDENTIALS")
                .filter("ManagedIdentityCredential"::equalsIgnoreCase)
                .isPresent()) {
            ManagedIdentityId id =
                    client.map(ManagedIdentityId::userAssignedClientId).orElseGet(ManagedIdentityId::systemAssigned);
            ManagedIdentityApplication identity =
                    ManagedIdentityApplication.builder(id).build();
            return new EntraTokens(
                    workspace.clock(),
                    () -> identity.acquireTokenForManagedIdentity(
                            ManagedIdentityParameters.builder(RESOURCE).build()));
        }
        Optional<String> tenant = workspace.variable("AZURE_TENANT_ID");
        if (client.isEmpty() || tenant.isEmpty()) {
            throw new GyreException("No key or identity is set for Foundry.");
        }
        String authority =
                Provider.addressIn(workspace, "AZURE_AUTHORITY_HOST").orElse("https://login.microsoftonline.com") + "/"
                        + CloudEndpoint.pathSegment(tenant.get());
        Network network = Network.of(workspace);
        ConfidentialClientApplication application = ConfidentialClientApplication.builder(
                        client.get(), proof(workspace))
                .authority(authority)
                .validateAuthority(false)
                .instanceDiscovery(false)
                .proxy(network.jdkProxyFor(URI.create(authority)))
                .sslSocketFactory(Tls.contextFor(network).getSocketFactory())
                .build();
        return new EntraTokens(
                workspace.clock(),
                () -> application.acquireToken(ClientCredentialParameters.builder(Set.of(RESOURCE + "/.default"))
                        .build()));
    }

    private static IClientCredential proof(Workspace workspace) {
        Optional<Path> federated =
                workspace.variable("AZURE_FEDERATED_TOKEN_FILE").map(workspace::resolve);
        if (federated.isPresent()) {
            Callable<String> assertion = () -> Files.readString(federated.get()).strip();
            return ClientCredentialFactory.createFromCallback(assertion);
        }
        return ClientCredentialFactory.createFromSecret(workspace
                .variable("AZURE_CLIENT_SECRET")
                .orElseThrow(() -> new GyreException("AZURE_CLIENT_SECRET is not set.")));
    }

    @Override
    public Request authorize(Request request) throws IOException {
        IAuthenticationResult current = token;
        if (current == null
                || clock.instant().plus(MARGIN).isAfter(current.expiresOnDate().toInstant())) {
            current = fetch();
            token = current;
        }
        return request.with(Map.of("authorization", "Bearer " + current.accessToken()));
    }

    private IAuthenticationResult fetch() throws IOException {
        try {
            return tokens.call().get(LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        } catch (Exception e) {
            throw new IOException(Texts.describe(requireNonNullElse(e.getCause(), e)), e);
        }
    }
}
