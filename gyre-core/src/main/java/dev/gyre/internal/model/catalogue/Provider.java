package dev.gyre.internal.model.catalogue;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.workspace.Workspace;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A service that Gyre reaches with a key. It reads the variables {@code PREFIX_API_KEY}, {@code PREFIX_BASE_URL} and
 * {@code PREFIX_CUSTOM_HEADERS}, and no other provider's.
 *
 * @param defaultAddress null if the user must give one
 */
public record Provider(
        String name,
        Dialect dialect,
        String prefix,
        @Nullable String defaultAddress,
        Set<Quirk> quirks) {

    /** The APIs that Gyre speaks. */
    public enum Dialect {
        MESSAGES,
        RESPONSES,
        CHAT_COMPLETIONS
    }

    /** Where a provider departs from its dialect's common form. */
    public enum Quirk {
        KEY_OPTIONAL,
        /** It tells a model's window in its list of models, or in llama.cpp's properties. */
        LISTS_WINDOW,
        /** It tells the window of a loaded model as Ollama does, and drops what does not fit without a word. */
        TRUNCATES_SILENTLY,
        /** It routes to many vendors: any model takes an effort, in a {@code reasoning} object, and Claude caches only if asked. */
        ROUTES,
        /** Thinking is switched in a {@code thinking} object, and each assistant message must carry its reasoning. */
        WANTS_REASONING_BACK,
        /** Each call must carry a thought signature. */
        SIGNS_CALLS,
        /** Its usage says what was billed, in dollars. */
        REPORTS_COST,
        TAKES_PDF
    }

    public static final Provider ANTHROPIC =
            new Provider("anthropic", Dialect.MESSAGES, "ANTHROPIC", "https://api.anthropic.com", Set.of());

    public static final List<Provider> ALL = List.of(
            ANTHROPIC,
            new Provider("openai", Dialect.RESPONSES, "OPENAI", "https://api.openai.com/v1", Set.of(Quirk.TAKES_PDF)),
            chat("compat", "OPENAI", null, Quirk.KEY_OPTIONAL, Quirk.LISTS_WINDOW),
            chat("ollama", "OLLAMA", "http://127.0.0.1:11434/v1", Quirk.KEY_OPTIONAL, Quirk.TRUNCATES_SILENTLY),
            chat(
                    "openrouter",
                    "OPENROUTER",
                    "https://openrouter.ai/api/v1",
                    Quirk.LISTS_WINDOW,
                    Quirk.ROUTES,
                    Quirk.REPORTS_COST,
                    Quirk.TAKES_PDF),
            chat("deepseek", "DEEPSEEK", "https://api.deepseek.com", Quirk.WANTS_REASONING_BACK),
            chat("gemini", "GEMINI", "https://generativelanguage.googleapis.com/v1beta/openai", Quirk.SIGNS_CALLS));

    private static Provider chat(String name, String prefix, @Nullable String address, Quirk... quirks) {
        return new Provider(name, Dialect.CHAT_COMPLETIONS, prefix, address, Set.of(quirks));
    }

    public static @Nullable Provider named(String name) {
        for (Provider provider : ALL) {
            if (provider.name.equals(name)) {
                return provider;
            }
        }
        return null;
    }

    public boolean has(Quirk quirk) {
        return quirks.contains(quirk);
    }

    public String keyVariable() {
        return prefix + "_API_KEY";
    }

    public String addressVariable() {
        return prefix + "_BASE_URL";
    }

    public String headersVariable() {
        return prefix + "_CUSTOM_HEADERS";
    }

    /** Returns the address that paths are added to, with no slash at its end. */
    public String address(Workspace workspace) {
        Optional<String> given = addressIn(workspace, addressVariable());
        if (given.isEmpty() && has(Quirk.TRUNCATES_SILENTLY)) {
            given = workspace.variable("OLLAMA_HOST").map(Provider::ollamaAddress);
        }
        if (given.isEmpty() && defaultAddress == null) {
            throw new GyreException("Set " + addressVariable()
                    + " to the address of the server, such as http://127.0.0.1:8080/v1, to use a " + name + "/ model.");
        }
        return given.orElseGet(() -> requireNonNull(defaultAddress));
    }

    /** Reads an address from a variable, and returns it checked and with no slash at its end. */
    public static Optional<String> addressIn(Workspace workspace, String variable) {
        return workspace.variable(variable).map(value -> checked(value.strip(), variable));
    }

    /** Returns whether a variable is {@code 1} or {@code true}. */
    public static boolean isOn(Workspace workspace, String variable) {
        String value = workspace.variable(variable).orElse("").strip();
        return value.equals("1") || value.equalsIgnoreCase("true");
    }

    /** Ollama's own variable may leave out the scheme, and then the port too. */
    private static String ollamaAddress(String host) {
        String whole = host.contains("://") ? host : "http://" + host + (host.matches(".*:\\d+/?") ? "" : ":11434");
        return checked(whole, "OLLAMA_HOST") + "/v1";
    }

    private static String checked(String address, String variable) {
        String complaint = variable + " must be an http:// or https:// address, with no user name or query.";
        try {
            URI uri = new URI(address);
            boolean web = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
            if (!web || uri.getRawAuthority() == null || uri.getRawUserInfo() != null || uri.getRawQuery() != null) {
                throw new GyreException(complaint);
            }
        } catch (URISyntaxException e) {
            throw new GyreException(complaint); // without the cause, which quotes what may be a password
        }
        return address.endsWith("/") ? address.substring(0, address.length() - 1) : address;
    }
}
