package dev.gyre.internal.cloud;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.anthropic.Hosting;
import dev.gyre.internal.model.anthropic.Platform;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Set;

/** Microsoft Foundry, where a model's id is the name of its deployment. */
public final class Foundry implements Platform {
    private static final String KEY = "ANTHROPIC_FOUNDRY_API_KEY";
    private static final String TOKEN = "ANTHROPIC_FOUNDRY_AUTH_TOKEN";
    private static final String ADVICE =
            "Set " + KEY + " or " + TOKEN + ", or AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET.";

    @Override
    public String name() {
        return "foundry";
    }

    @Override
    public Hosting host(String modelId, Workspace workspace) {
        String messages = Provider.addressIn(workspace, "ANTHROPIC_FOUNDRY_BASE_URL")
                        .or(() -> CloudEndpoint.label(workspace, "ANTHROPIC_FOUNDRY_RESOURCE")
                                .map(resource -> "https://" + resource + ".services.ai.azure.com/anthropic"))
                        .orElseThrow(
                                () -> new GyreException(
                                        "Set ANTHROPIC_FOUNDRY_RESOURCE to the name of your resource, to use a foundry/ model."))
                + "/v1/messages";
        return new Hosting(
                new CloudEndpoint(workspace, messages, messages, () -> logIn(workspace), ADVICE),
                Hosting.versionIn(workspace, Hosting.FIRST_VERSION),
                Set.of(Hosting.Feature.WEB_SEARCH),
                BigDecimal.ONE);
    }

    private static CloudEndpoint.Authorizer logIn(Workspace workspace) throws IOException {
        if (workspace.variable(KEY).isPresent()) {
            return CloudEndpoint.Authorizer.header("x-api-key", "", workspace, KEY);
        }
        return workspace.variable(TOKEN).isPresent()
                ? CloudEndpoint.Authorizer.header("authorization", "Bearer ", workspace, TOKEN)
                : EntraTokens.of(workspace);
    }
}
