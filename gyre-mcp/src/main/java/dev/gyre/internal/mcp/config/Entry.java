package dev.gyre.internal.mcp.config;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads one entry of {@code mcpServers}, and expands the variables in it. */
public final class Entry {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::-([^}]*))?}");

    private final JsonNode json;
    private final Map<String, String> variables;
    private final Set<String> unset = new LinkedHashSet<>();

    private Entry(JsonNode json, Map<String, String> variables) {
        this.json = json;
        this.variables = variables;
    }

    /** Never fails: a bad entry gets an {@link Address.Unusable}, so that it costs only itself. */
    public static Definition read(String name, JsonNode json, Scope scope, Map<String, String> variables) {
        Entry entry = new Entry(json, variables);
        try {
            return new Definition(name, scope, entry.address(), entry.timeout(), json, entry.warnings());
        } catch (GyreException e) {
            return new Definition(name, scope, new Address.Unusable(Texts.describe(e)), null, json, entry.warnings());
        }
    }

    /** Returns the entries of a configuration by name. */
    public static Map<String, JsonNode> allIn(JsonNode configuration, String source) {
        JsonNode servers = configuration.path("mcpServers");
        if (!servers.isObject() && !isAbsent(servers)) {
            throw new GyreException(source + ": mcpServers must be an object with a field for each server.");
        }
        Map<String, JsonNode> entries = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> server : servers.properties()) {
            entries.put(server.getKey(), server.getValue());
        }
        return entries;
    }

    /** Like {@link #allIn}, for a file that is only there to list servers. */
    public static Map<String, JsonNode> requiredIn(JsonNode configuration, String source) {
        if (!configuration.isEmpty() && !configuration.has("mcpServers")) {
            throw new GyreException(source + " has no mcpServers. Write {\"mcpServers\": {\"NAME\": {...}}}.");
        }
        return allIn(configuration, source);
    }

    /** Returns a text with its variables expanded, as in an entry. */
    static String expand(JsonNode text, String what, Map<String, String> variables) {
        return new Entry(text, variables).expanded(text, what);
    }

    private Address address() {
        if (!json.isObject()) {
            throw new GyreException("Its entry must be an object.");
        } else if (isAbsent(json.path("type")) && json.has("url")) {
            throw new GyreException("Its entry has a url but no type. Add \"type\": \"http\".");
        }
        String type =
                isAbsent(json.path("type")) ? "stdio" : required("type").strip().toLowerCase(Locale.ROOT);
        return switch (type) {
            case "stdio" -> new Address.Program(command(), table("env"));
            case "http", "streamable-http", "sse" -> new Address.Web(url(), table("headers"), type.equals("sse"));
            case "sdk" -> throw new GyreException("It has the type sdk, but no host serves it.");
            default -> throw new GyreException("The type " + type + " is not supported. Use stdio, http or sse.");
        };
    }

    private List<String> command() {
        List<String> command = new ArrayList<>(List.of(required("command").strip()));
        JsonNode arguments = json.path("args");
        if (!arguments.isArray() && !isAbsent(arguments)) {
            throw new GyreException("args must be a list.");
        }
        arguments.forEach(argument -> command.add(expanded(argument, "Each of args")));
        return command;
    }

    private URI url() {
        try {
            return new URI(required("url").strip());
        } catch (URISyntaxException e) {
            throw new GyreException("The url is not valid: " + e.getReason() + ".", e);
        }
    }

    private Map<String, String> table(String field) {
        JsonNode table = json.path(field);
        if (!table.isObject() && !isAbsent(table)) {
            throw new GyreException(field + " must be an object.");
        }
        Map<String, String> values = new HashMap<>();
        table.forEachEntry((name, value) -> values.put(name, expanded(value, field + "." + name)));
        return values;
    }

    private @Nullable Duration timeout() {
        JsonNode milliseconds = json.path("timeout");
        if (isAbsent(milliseconds)) {
            return null;
        } else if (milliseconds.asLong(0) <= 0) {
            throw new GyreException("timeout must be a number of milliseconds above 0.");
        }
        return Duration.ofMillis(milliseconds.asLong());
    }

    private String required(String field) {
        if (isAbsent(json.path(field))) {
            throw new GyreException("Its entry has no " + field + ".");
        }
        return expanded(json.path(field), field);
    }

    private String expanded(JsonNode value, String what) {
        if (!value.isValueNode() || value.isNull()) {
            throw new GyreException(what + " must be text.");
        }
        return VARIABLE.matcher(value.asString())
                .replaceAll(use -> Matcher.quoteReplacement(valueOf(use.group(1), use.group(2))));
    }

    private String valueOf(String variable, @Nullable String fallback) {
        String value = variables.get(variable);
        if (fallback != null && (value == null || value.isEmpty())) {
            return fallback;
        } else if (value == null) {
            unset.add(variable);
            return "${" + variable + "}";
        }
        return value;
    }

    private List<String> warnings() {
        return unset.stream()
                .map(name -> "The variable " + name + " is not set, so ${" + name + "} stays as it is written.")
                .toList();
    }

    private static boolean isAbsent(JsonNode value) {
        return value.isMissingNode() || value.isNull();
    }
}
