package dev.gyre.internal.model.catalogue;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The models that Gyre ships with, under a user's additions. In both, a name maps to an entry or, as an alias, to
 * another name. A user's entry replaces only the fields that it has.
 */
public final class Catalogue {
    private static final int MAX_ALIAS_DEPTH = 8;
    /** Each provider has a file, read on first use, so that a start pays for one alone. */
    private static final Map<String, JsonNode> BUILT_IN = new ConcurrentHashMap<>();

    /** Claude models that are newer than the catalogue are taken to be like the current ones. */
    private static final String NEW_CLAUDE = """
            {"window": 200000, "maxOutput": 64000, "thinking": ["adaptive"], "efforts": ["low", "medium", "high", "xhigh", "max"]}""";

    private final JsonNode additions;
    private final Workspace workspace;

    public Catalogue(JsonNode additions, Workspace workspace) {
        if (!additions.isObject() && !additions.isMissingNode() && !additions.isNull()) {
            throw new GyreException("The setting models must be an object that maps names to entries.");
        }
        this.additions = additions;
        this.workspace = workspace;
    }

    private static JsonNode builtIn(@Nullable Provider provider) {
        return BUILT_IN.computeIfAbsent(
                requireNonNullElse(provider, Provider.ANTHROPIC).name(), Catalogue::load);
    }

    private static JsonNode load(String provider) {
        try (InputStream in = Catalogue.class.getResourceAsStream(provider + ".json")) {
            return in == null ? Json.object() : Json.parse(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Follows aliases. Any other name stands for itself, less the suffix {@code [1m]}, which no model needs. */
    public ModelName resolve(String nameOrAlias) {
        String name = nameOrAlias.strip();
        for (int depth = 0; depth < MAX_ALIAS_DEPTH; depth++) {
            name = name.endsWith("[1m]") ? name.substring(0, name.length() - "[1m]".length()) : name;
            String target = aliasOf(name);
            if (target == null) {
                return ModelName.parse(name);
            }
            name = target;
        }
        throw new GyreException("The aliases of the model '" + nameOrAlias + "' go round in a circle.");
    }

    private @Nullable String aliasOf(String name) {
        if (additions.path(name).isString()) {
            return Json.text(additions, name);
        }
        String builtIn = Json.text(builtIn(Provider.ANTHROPIC), name.toLowerCase(Locale.ROOT));
        return builtIn == null
                ? null
                : workspace
                        .variable("ANTHROPIC_DEFAULT_" + name.toUpperCase(Locale.ROOT) + "_MODEL")
                        .orElse(builtIn);
    }

    /** Returns the names that have an entry, built-in ones first. */
    public List<ModelName> names() {
        Set<ModelName> names = new LinkedHashSet<>();
        for (JsonNode source : Stream.concat(Provider.ALL.stream().map(Catalogue::builtIn), Stream.of(additions))
                .toList()) {
            source.forEachEntry((name, entry) -> {
                if (!entry.isString()) {
                    names.add(ModelName.parse(name));
                }
            });
        }
        return List.copyOf(names);
    }

    /** Returns what is known of a model, which may be nothing. */
    public Traits traits(ModelName model) {
        String name = model.toString();
        ObjectNode entry = Json.object();
        if (builtIn(Provider.named(model.provider())).get(name) instanceof ObjectNode builtIn) {
            entry.setAll(builtIn);
        } else if (speaksMessages(model) && isClaude(model)) {
            entry.setAll(claudeLike(model.id()));
        }
        JsonNode added =
                additions.has(name) ? additions.path(name) : additions.path(model.provider() + "/" + model.id());
        if (added instanceof ObjectNode fields) {
            entry.setAll(fields);
        }
        return Traits.read(name, added.isMissingNode() || added.isObject() || added.isString() ? entry : added);
    }

    public static boolean isClaude(ModelName model) {
        return model.id().contains("claude-");
    }

    private static boolean speaksMessages(ModelName model) {
        Provider provider = Provider.named(model.provider());
        return provider == null || provider.dialect() == Provider.Dialect.MESSAGES;
    }

    /** Finds the model within a dated id or a cloud's, such as {@code us.anthropic.claude-haiku-4-5-20251001-v1:0}. */
    private static ObjectNode claudeLike(String id) {
        Matcher plain = Pattern.compile("claude-[a-z]+-\\d+(-\\d{1,2})?(?=$|@|-\\d{8}|-v\\d|-latest)")
                .matcher(id);
        return plain.find() && builtIn(Provider.ANTHROPIC).get(plain.group()) instanceof ObjectNode known
                ? known
                : (ObjectNode) Json.parse(NEW_CLAUDE);
    }
}
