package dev.gyre.internal.compaction;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.error.GyreException;
import dev.gyre.internal.compaction.layer.Layers;
import dev.gyre.internal.settings.Setting;
import dev.gyre.internal.support.Texts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The settings about the context.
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
        Setting own = Setting.of(settings, "compaction");
        Set<String> off = new HashSet<>();
        for (String name : own.value().propertyNames()) {
            if (!name.equals(KEEP_TOKENS) && !name.equals(STAKE)) {
                requireKnown(name, layers);
                if (!own.get(name).flag(true)) {
                    off.add(name);
                }
            }
        }
        if (!Setting.of(settings, "autoCompactEnabled").flag(true)) {
            layers.stream().filter(layer -> layer.stage().isBoundary()).forEach(layer -> off.add(layer.name()));
        }
        return new CompactionSettings(
                Setting.of(settings, "compactionThreshold").number(0.01, 1, DEFAULT_THRESHOLD),
                (long) own.get(KEEP_TOKENS).number(0, Integer.MAX_VALUE, DEFAULT_KEEP_TOKENS),
                own.get(STAKE).number(0, 1, 0),
                off);
    }

    boolean isOn(String name) {
        return !off.contains(name);
    }

    boolean summarises(List<ContextLayer> layers) {
        return layers.stream().anyMatch(layer -> layer.stage() == ContextLayer.Stage.SUMMARY && isOn(layer.name()));
    }

    private static void requireKnown(String name, List<ContextLayer> layers) {
        Set<String> names = new TreeSet<>(List.of(DEDUPE, REACTIVE, KEEP_TOKENS, STAKE));
        Stream.concat(Layers.DEFAULTS.stream(), layers.stream()).forEach(layer -> names.add(layer.name()));
        if (!names.contains(name)) {
            throw new GyreException("There is no setting compaction." + Texts.brief(name, 60) + ". There are: "
                    + String.join(", ", names) + ".");
        }
    }
}
