package dev.gyre.internal.model.catalogue;

import dev.gyre.cost.Prices;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.model.Effort;
import dev.gyre.model.ModelInfo;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the catalogue knows of a model.
 *
 * @param window zero if it is not known
 * @param maxOutput zero if it is not known
 * @param thinking the types of thinking that the model accepts, in the words of the Messages API
 * @param efforts the efforts that it accepts, from least to most
 * @param fastFactor what fast mode multiplies its prices by, or null if it has none
 * @param request fields to add to each request
 */
public record Traits(
        int window,
        int maxOutput,
        @Nullable Prices prices,
        Set<String> thinking,
        List<Effort> efforts,
        @Nullable BigDecimal fastFactor,
        boolean defersTools,
        boolean images,
        ObjectNode request) {

    private static final List<String> FIELDS = List.of(
            "window", "maxOutput", "prices", "thinking", "efforts", "fastFactor", "defersTools", "images", "request");
    private static final List<String> PRICE_FIELDS =
            List.of("input", "output", "cacheRead", "cacheWrite", "cacheWrite1h", "longPrompt", "above");
    private static final List<String> THINKING_FORMS = List.of("adaptive", "enabled", "disabled", "between_tools");
    private static final int USUAL_MAX_OUTPUT = 32_000;

    /** Reads a catalogue entry, or throws a {@code GyreException} that names the faulty field. */
    static Traits read(String name, JsonNode json) {
        Fields entry = new Fields("models." + name, json, FIELDS);
        List<Effort> efforts = new ArrayList<>();
        for (String word : entry.words("efforts")) {
            efforts.add(Names.parse(Effort.class, word, "effort in " + entry.path));
        }
        Collections.sort(efforts);
        if (!THINKING_FORMS.containsAll(entry.words("thinking"))) {
            throw entry.wrong("thinking", "a list of words from: " + String.join(", ", THINKING_FORMS));
        }
        return new Traits(
                entry.count("window"),
                entry.count("maxOutput"),
                json.hasNonNull("prices") ? prices(entry.child("prices")) : null,
                Set.copyOf(entry.words("thinking")),
                efforts,
                json.has("fastFactor") ? entry.number("fastFactor", null) : null,
                entry.flag("defersTools", false),
                entry.flag("images", true),
                entry.object("request"));
    }

    private static Prices prices(Fields prices) {
        BigDecimal input = prices.number("input", null);
        Prices.Tier tier = null;
        if (prices.json.has("longPrompt")) {
            Fields longPrompt = prices.child("longPrompt");
            tier = new Prices.Tier(longPrompt.number("above", null).longValue(), prices(longPrompt));
        }
        BigDecimal write = prices.number("cacheWrite", input);
        return new Prices(
                input,
                prices.number("output", null),
                prices.number("cacheRead", input),
                write,
                prices.number("cacheWrite1h", write),
                tier);
    }

    /** Describes the model, given its window. With no known output limit, it gets at most a quarter of that. */
    public ModelInfo describe(ModelName name, String provider, int actualWindow) {
        int output =
                maxOutput > 0 ? Math.min(maxOutput, actualWindow) : Math.clamp(actualWindow / 4, 1, USUAL_MAX_OUTPUT);
        return new ModelInfo(name.toString(), provider, actualWindow, output, prices, defersTools);
    }

    /** Returns the word for the greatest accepted effort that is not above the one wanted, or null to send none. */
    public @Nullable String effortFor(@Nullable Effort wanted) {
        if (wanted == null || efforts.isEmpty()) {
            return null;
        }
        Effort nearest = efforts.getFirst();
        for (Effort effort : efforts) {
            nearest = effort.compareTo(wanted) <= 0 ? effort : nearest;
        }
        return Names.of(nearest);
    }

    private record Fields(String path, JsonNode json, List<String> known) {
        Fields {
            if (!json.isObject()) {
                throw new GyreException("The setting " + path + " must be an object.");
            }
            for (String field : json.propertyNames()) {
                if (!known.contains(field)) {
                    throw new GyreException("The setting " + path + " has an unknown field '" + field + "'. Use: "
                            + String.join(", ", known) + ".");
                }
            }
        }

        Fields child(String field) {
            return new Fields(path + "." + field, json.path(field), PRICE_FIELDS);
        }

        BigDecimal number(String field, @Nullable BigDecimal otherwise) {
            JsonNode value = json.path(field);
            if (value.isMissingNode() && otherwise != null) {
                return otherwise;
            }
            if (!value.isNumber() || value.doubleValue() < 0) {
                throw wrong(field, "a number that is not negative");
            }
            return value.decimalValue();
        }

        int count(String field) {
            JsonNode value = json.path(field);
            if (!value.isMissingNode() && !(value.isInt() && value.intValue() > 0)) {
                throw wrong(field, "a whole number of tokens above zero");
            }
            return value.asInt(0);
        }

        boolean flag(String field, boolean otherwise) {
            if (json.has(field) && !json.path(field).isBoolean()) {
                throw wrong(field, "true or false");
            }
            return json.path(field).asBoolean(otherwise);
        }

        ObjectNode object(String field) {
            if (json.has(field) && !json.path(field).isObject()) {
                throw wrong(field, "an object");
            }
            return json.get(field) instanceof ObjectNode object ? object : Json.object();
        }

        List<String> words(String field) {
            if (json.has(field) && !json.path(field).isArray()) {
                throw wrong(field, "a list of words");
            }
            return Json.list(json.path(field), word -> word.asString(""));
        }

        GyreException wrong(String field, String expected) {
            return new GyreException("The setting " + path + "." + field + " must be " + expected + ".");
        }
    }
}
