package dev.gyre.internal.compaction;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.error.GyreException;
import dev.gyre.internal.compaction.layer.Layers;
import dev.gyre.internal.support.Texts;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The settings about the context. A value of the wrong kind is refused by name.
 *
 * @param threshold the share of the usable window at which it counts as full
 * @param keepTokens how much of the latest history trimming leaves whole
 * @param stake the share of the bill so far that a trim may risk, beyond what has been saved
 * @param off the names of what is turned off
 */
record CompactionSettings(double threshold, long keepTokens, double stake, Set<String> off) {
    /** The short note for a file that is read again while it is in view. */
    static final String DEDUPE = "dedupe";

    static final String REACTIVE = "reactive";

    private static final double DEFAULT_THRESHOLD = 0.9;
    private static final int DEFAULT_KEEP_TOKENS = 40_000;
    private static final String KEEP_TOKENS = "keepTokens";
    private static final String STAKE = "stake";

    static CompactionSettings of(JsonNode settings, List<ContextLayer> layers) {
        JsonNode own = settings.path("compaction");
        if (!own.isObject() && !isAbsent(own)) {
            throw refusal("compaction", "an object", own);
        }
        Set<String> off = new HashSet<>();
        for (Map.Entry<String, JsonNode> setting : own.properties()) {
            if (!setting.getKey().equals(KEEP_TOKENS)
                    && !setting.getKey().equals(STAKE)
                    && !isOn(setting.getKey(), setting.getValue(), layers)) {
                off.add(setting.getKey());
            }
        }
        if (!flag(settings.path("autoCompactEnabled"), "autoCompactEnabled")) {
            off.addAll(layers.stream()
                    .filter(layer -> layer.stage().isBoundary())
                    .map(ContextLayer::name)
                    .toList());
        }
        return new CompactionSettings(
                number(settings.path("compactionThreshold"), "compactionThreshold", 0.01, 1, DEFAULT_THRESHOLD),
                (long) number(
                        own.path(KEEP_TOKENS), "compaction." + KEEP_TOKENS, 0, Integer.MAX_VALUE, DEFAULT_KEEP_TOKENS),
                number(own.path(STAKE), "compaction." + STAKE, 0, 1, 0),
                off);
    }

    boolean isOn(String name) {
        return !off.contains(name);
    }

    boolean summarises(List<ContextLayer> layers) {
        return layers.stream().anyMatch(layer -> layer.stage() == ContextLayer.Stage.SUMMARY && isOn(layer.name()));
    }

    private static boolean isOn(String name, JsonNode value, List<ContextLayer> layers) {
        Set<String> names = new TreeSet<>(List.of(DEDUPE, REACTIVE, KEEP_TOKENS, STAKE));
        Stream.concat(Layers.DEFAULTS.stream(), layers.stream()).forEach(layer -> names.add(layer.name()));
        if (!names.contains(name)) {
            throw new GyreException("There is no setting compaction." + Texts.brief(name, 60) + ". There are: "
                    + String.join(", ", names) + ".");
        }
        return flag(value, "compaction." + name);
    }

    private static boolean flag(JsonNode value, String key) {
        if (!isAbsent(value) && !value.isBoolean()) {
            throw refusal(key, "true or false", value);
        }
        return isAbsent(value) || value.booleanValue();
    }

    private static double number(JsonNode value, String key, double least, int most, double ifAbsent) {
        if (isAbsent(value)) {
            return ifAbsent;
        } else if (!value.isNumber() || value.doubleValue() < least || value.doubleValue() > most) {
            throw refusal(
                    key,
                    "a number from "
                            + BigDecimal.valueOf(least).stripTrailingZeros().toPlainString() + " to " + most,
                    value);
        }
        return value.doubleValue();
    }

    private static boolean isAbsent(JsonNode value) {
        return value.isMissingNode() || value.isNull();
    }

    private static GyreException refusal(String key, String expected, JsonNode value) {
        return new GyreException(
                "The setting " + key + " must be " + expected + ", not " + Texts.brief(value.toString(), 60) + ".");
    }
}
