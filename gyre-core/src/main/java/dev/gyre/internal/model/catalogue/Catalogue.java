package dev.gyre.internal.model.catalogue;

import dev.gyre.error.GyreException;
import java.io.IOException;
import java.io.InputStream;
import dev.gyre.internal.support.Json;
import tools.jackson.databind.JsonNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;
import java.util.regex.Pattern;
import java.util.Set;
import java.io.UncheckedIOException;
import dev.gyre.workspace.Workspace;
import static java.util.Objects.requireNonNull;

/**
 * The models that Gyre ships with, under a user's additions. In both, a name maps to an entry or, as an alias, to
 * another name. A user's entry replaces only the fields that it has.
 */
public final class Catalogue {
    private static final int MAX_ALIAS_DEPTH = 8;
    private static final JsonNode BUILT_IN = load();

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

    private static JsonNode load() {
        try (InputStream in = requireNonNull(Catalogue.class.getResourceAsStream("models.json"))) {
            return Json.parse(in.readAllBytes());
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
        String builtIn = Json.text(BUILT_IN, name.toLowerCase(Locale.ROOT));
        return builtIn == null ? null
                : workspace.variable("ANTHROPIC_DEFAULT_" + name.toUpperCase(Locale.ROOT) + "_MODEL").orElse(builtIn);
    }

    /** Returns the names that have an entry, built-in ones first. */
    public List<ModelName> names() {
        Set<ModelName> names = new LinkedHashSet<>();
        for (JsonNode source : List.of(BUILT_IN, additions)) {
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
        if (BUILT_IN.get(name) instanceof ObjectNode builtIn) {
            entry.setAll(builtIn);
        } else if (speaksMessages(model) && isClaude(model)) {
            entry.setAll(claudeLike(model.id()));
        }
        JsonNode added = additions.has(name) ? additions.path(name) : additions.path(model.provider() + "/" + model.id());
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
        Matcher plain = Pattern.compile("claude-[a-z]+-\\d+(-\\d{1,2})?(?=$|@|-\\d{8}|-v\\d|-latest)").matcher(id);
        return plain.find() && BUILT_IN.get(plain.group()) instanceof ObjectNode known ? known : (ObjectNode) Json.parse(NEW_CLAUDE);
    }
}
