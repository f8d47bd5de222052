package dev.gyre.internal.cloud;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.anthropic.Hosting;
import dev.gyre.internal.model.anthropic.Hosting.Feature;
import dev.gyre.internal.model.anthropic.Platform;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Set;

/** Google Cloud's Vertex AI. */
public final class Vertex implements Platform {
    private static final String TOKEN = "CLOUDSDK_AUTH_ACCESS_TOKEN";
    private static final String ADVICE =
            "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.";

    @Override
    public String name() {
        return "vertex";
    }

    @Override
    public Hosting host(String modelId, Workspace workspace) {
        String region = CloudEndpoint.label(workspace, "CLOUD_ML_REGION").orElse("global");
        String project = workspace
                .variable("ANTHROPIC_VERTEX_PROJECT_ID")
                .or(() -> workspace.variable("GOOGLE_CLOUD_PROJECT"))
                .orElseThrow(() -> new GyreException(
                        "Set ANTHROPIC_VERTEX_PROJECT_ID to your Google Cloud project, to use a vertex/ model."));
        String host = switch (region) {
            case "global" -> "aiplatform.googleapis.com";
            case "us", "eu" -> "aiplatform." + region + ".rep.googleapis.com";
            default -> region + "-aiplatform.googleapis.com";
        };
        String model =
                Provider.addressIn(workspace, "ANTHROPIC_VERTEX_BASE_URL").orElse("https://" + host + "/v1")
                        + "/projects/" + CloudEndpoint.pathSegment(project.strip()) + "/locations/" + region
                        + "/publishers/anthropic/models/" + CloudEndpoint.pathSegment(modelId);
        return new Hosting(
                new CloudEndpoint(
                        workspace, model + ":streamRawPredict", model + ":rawPredict", () -> logIn(workspace), ADVICE),
                Hosting.versionIn(workspace, Hosting.CURRENT_VERSION),
                Set.of(Feature.MODEL_IN_ADDRESS, Feature.WEB_SEARCH),
                region.equals("global") ? BigDecimal.ONE : CloudEndpoint.REGIONAL_SURCHARGE);
    }

    private static CloudEndpoint.Authorizer logIn(Workspace workspace) throws IOException {
        return workspace.variable(TOKEN).isPresent()
                ? CloudEndpoint.Authorizer.header("authorization", "Bearer ", workspace, TOKEN)
                : GoogleTokens.of(workspace);
    }
}
