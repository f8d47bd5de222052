package dev.gyre.internal.process;

import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.workspace.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The variables that commands, hooks and servers inherit from a conversation. */
public final class ChildEnvironment {
    /** Names, separated by commas, of credentials that children should get all the same. */
    private static final String PASS = "GYRE_PASS_ENV";

    /** Where the launcher keeps the user's {@code LC_ALL} when it replaces it for the JVM. Empty means unset. */
    private static final String LOCALE_PROPERTY = "gyre.locale";

    /** The credentials beside each provider's key and headers. */
    private static final List<String> OTHER_CREDENTIALS = List.of(
            "ANTHROPIC_AUTH_TOKEN",
            "ANTHROPIC_FOUNDRY_API_KEY",
            "ANTHROPIC_FOUNDRY_AUTH_TOKEN",
            "AWS_ACCESS_KEY_ID",
            "AWS_BEARER_TOKEN_BEDROCK",
            "AWS_SECRET_ACCESS_KEY",
            "AWS_SESSION_TOKEN",
            "AZURE_CLIENT_SECRET",
            "CLAUDE_CODE_OAUTH_TOKEN",
            "CLOUDSDK_AUTH_ACCESS_TOKEN",
            "GOOGLE_API_KEY",
            "GOOGLE_APPLICATION_CREDENTIALS");

    private static final List<String> CREDENTIALS = Stream.concat(
                    OTHER_CREDENTIALS.stream(),
                    Provider.ALL.stream()
                            .flatMap(provider -> Stream.of(provider.keyVariable(), provider.headersVariable())))
            .toList();

    private ChildEnvironment() {}

    /** Returns a new, modifiable map: the workspace's variables without the credentials of model providers. */
    public static Map<String, String> of(Workspace workspace) {
        Map<String, String> environment = new HashMap<>(workspace.environment());
        List<String> passed =
                List.of(environment.getOrDefault(PASS, "").replace(" ", "").split(",", -1));
        for (String credential : CREDENTIALS) {
            if (!passed.contains(credential)) {
                environment.remove(credential);
            }
        }
        String locale = System.getProperty(LOCALE_PROPERTY);
        // A value other than the JVM's own was set for this conversation, and stays.
        if (locale != null && Objects.equals(environment.get("LC_ALL"), System.getenv("LC_ALL"))) {
            if (locale.isEmpty()) {
                environment.remove("LC_ALL");
            } else {
                environment.put("LC_ALL", locale);
            }
        }
        return environment;
    }
}
