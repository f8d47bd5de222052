package dev.gyre.internal.model.anthropic;

import dev.gyre.cost.Prices;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.wire.Endpoint;
import dev.gyre.internal.model.wire.Headers;
import dev.gyre.internal.model.wire.KeyedEndpoint;
import dev.gyre.workspace.Workspace;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * What differs between the places that serve the Messages API.
 *
 * @param version the date of the API
 * @param surcharge what the catalogue's prices are multiplied by here
 */
public record Hosting(Endpoint endpoint, String version, Set<Feature> features, BigDecimal surcharge) {
    public static final String CURRENT_VERSION = "2026-10-21";
    public static final String FIRST_VERSION = "2023-06-01";

    /** What a host offers or asks for. */
    public enum Feature {
        /** The address names the model, so the body must not, and the body gives the version. */
        MODEL_IN_ADDRESS,
        /** The address says whether to stream, so the body must not, and the body lists the betas. */
        STREAM_IN_ADDRESS,
        WEB_SEARCH,
        ADVISOR,
        FAST_MODE,
        /** A call's input can stream as it is written, so that a long one does not look like silence. */
        EAGER_INPUT
    }

    /** Returns Anthropic's own API, or the gateway or imitation that the workspace names in its place. */
    public static Hosting direct(Workspace workspace, @Nullable Callable<String> apiKeyHelper) {
        Set<Feature> features = EnumSet.of(Feature.WEB_SEARCH, Feature.ADVISOR, Feature.FAST_MODE);
        boolean own = Provider.ANTHROPIC.address(workspace).equals(Provider.ANTHROPIC.defaultAddress());
        if (own) {
            features.add(Feature.EAGER_INPUT);
        }
        return new Hosting(
                new KeyedEndpoint(Provider.ANTHROPIC, workspace, "/v1/messages", apiKeyHelper),
                versionIn(workspace, own ? CURRENT_VERSION : FIRST_VERSION),
                features,
                BigDecimal.ONE);
    }

    /** Returns the version that the user has set, or else the usual one. Requests are valid under both dates. */
    public static String versionIn(Workspace workspace, String usual) {
        return Headers.secret(workspace.variable("ANTHROPIC_VERSION").orElse(usual), "ANTHROPIC_VERSION");
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    /** Returns the prices here. */
    public @Nullable Prices price(@Nullable Prices listed) {
        return listed == null || surcharge.compareTo(BigDecimal.ONE) == 0 ? listed : listed.times(surcharge);
    }
}
