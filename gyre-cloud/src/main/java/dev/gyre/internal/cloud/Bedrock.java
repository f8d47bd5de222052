package dev.gyre.internal.cloud;

import dev.gyre.internal.model.anthropic.Hosting;
import dev.gyre.internal.model.anthropic.Hosting.Feature;
import dev.gyre.internal.model.anthropic.Platform;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.wire.Endpoint;
import dev.gyre.internal.model.wire.EventSource;
import dev.gyre.workspace.Workspace;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Amazon Bedrock: its runtime API, or Mantle if that is given an address. */
public final class Bedrock implements Platform {
    private static final String TOKEN = "AWS_BEARER_TOKEN_BEDROCK";
    private static final String ADVICE = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or " + TOKEN
            + ", for an identity that may invoke the model.";

    /** The models that take the current version of the API on Bedrock: those from 4.7 on. */
    private static final Pattern RECENT = Pattern.compile("claude-[a-z]+-(4-[78]|[5-9]|\\d\\d)\\b");

    @Override
    public String name() {
        return "bedrock";
    }

    @Override
    public String modelId(String id) {
        return id.startsWith("claude-") ? "global.anthropic." + id : id;
    }

    @Override
    public Hosting host(String modelId, Workspace workspace) {
        String region = CloudEndpoint.label(workspace, "AWS_REGION")
                .or(() -> CloudEndpoint.label(workspace, "AWS_DEFAULT_REGION"))
                .orElse("us-east-1");
        BigDecimal surcharge = modelId.contains("global.") ? BigDecimal.ONE : CloudEndpoint.REGIONAL_SURCHARGE;
        Optional<String> mantle = Provider.addressIn(workspace, "ANTHROPIC_BEDROCK_MANTLE_BASE_URL");
        if (mantle.isPresent()) {
            String messages = mantle.get() + "/v1/messages";
            Endpoint endpoint = new CloudEndpoint(
                    workspace, messages, messages, () -> logIn(workspace, "bedrock-mantle", region), ADVICE);
            return new Hosting(endpoint, Hosting.versionIn(workspace, Hosting.FIRST_VERSION), Set.of(), surcharge);
        }
        String invoke = Provider.addressIn(workspace, "ANTHROPIC_BEDROCK_BASE_URL")
                        .orElse("https://bedrock-runtime." + region + ".amazonaws.com")
                + "/model/" + CloudEndpoint.pathSegment(modelId) + "/invoke";
        Endpoint endpoint =
                new CloudEndpoint(
                        workspace,
                        invoke + "-with-response-stream",
                        invoke,
                        () -> logIn(workspace, "bedrock", region),
                        ADVICE) {
                    @Override
                    public EventSource events(InputStream body) {
                        return new AwsEvents(body);
                    }
                };
        String version = RECENT.matcher(modelId).find() ? Hosting.CURRENT_VERSION : "bedrock-2023-05-31";
        return new Hosting(
                endpoint,
                Hosting.versionIn(workspace, version),
                Set.of(Feature.MODEL_IN_ADDRESS, Feature.STREAM_IN_ADDRESS),
                surcharge);
    }

    private static CloudEndpoint.Authorizer logIn(Workspace workspace, String service, String region) {
        return workspace.variable(TOKEN).isPresent()
                ? CloudEndpoint.Authorizer.header("authorization", "Bearer ", workspace, TOKEN)
                : AwsSigner.of(workspace, service, region);
    }
}
