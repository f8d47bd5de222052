package dev.gyre.testkit;

import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Vertex AI. Foundry needs no dialect of its own, so its variables are given here too. */
final class VertexDialect extends CloudDialect {
    VertexDialect() {
        super(
                "/vertex/projects/[^/]+/locations/[^/]+/publishers/anthropic/models/([^/]+):(?:streamRaw|raw)Predict",
                "vertex-2023-10-16");
    }

    @Override
    public Map<String, String> environment(String url) {
        return Map.ofEntries(
                Map.entry("ANTHROPIC_VERTEX_BASE_URL", url + "/vertex"),
                Map.entry("ANTHROPIC_VERTEX_PROJECT_ID", "test-project"),
                Map.entry("CLOUDSDK_AUTH_ACCESS_TOKEN", ScriptedModel.API_KEY),
                Map.entry("NO_GCE_CHECK", "true"),
                Map.entry("ANTHROPIC_FOUNDRY_BASE_URL", url + "/foundry"),
                Map.entry("ANTHROPIC_FOUNDRY_API_KEY", ScriptedModel.API_KEY));
    }

    @Override
    void adapt(Incoming request, ObjectNode body, Map<String, String> headers) {
        BrokenRule.require(
                streams(request) == request.path().endsWith(":streamRawPredict"),
                "stream",
                "does not agree with the method");
    }
}
