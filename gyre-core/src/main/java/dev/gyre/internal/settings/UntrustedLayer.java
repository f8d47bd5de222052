package dev.gyre.internal.settings;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A project's settings, split into what may apply without trust and what may not. Keys are kept by a list of the
 * harmless, so that a key which a later version gives a meaning to is shut out from the start.
 *
 * @param dropped one line for each thing that needs trust
 */
record UntrustedLayer(Layer kept, List<String> dropped) {
    private static final Set<String> HARMLESS = Set.of(
            "$schema",
            "alwaysThinkingEnabled",
            "attribution",
            "autoCompactEnabled",
            "disabledMcpjsonServers",
            "includeCoAuthoredBy",
            "includeGitInstructions",
            "language",
            "maxResultSizeChars",
            "outputStyle",
            "permissions.ask",
            "permissions.blockReadsOutsideWorkingDirectories",
            "permissions.blockWritesOutsideWorkingDirectories",
            "permissions.deny",
            "permissions.denyInsteadOfPrompting",
            "permissions.disableBypassPermissionsMode");

    /** These only narrow while they are lists, which are joined; any other value would replace the user's. */
    private static final Set<String> HARMLESS_LISTS =
            Set.of("deniedMcpServers", "sandbox.filesystem.denyRead", "sandbox.filesystem.denyWrite");

    private static final Set<String> GROUPS = Set.of("permissions", "sandbox", "sandbox.filesystem", "hooks", "env");
    private static final int MAX_SHOWN = 200;

    static UntrustedLayer of(Layer layer) {
        List<String> dropped = new ArrayList<>();
        ObjectNode kept = sift(layer.json(), "", what -> dropped.add(what + " in " + layer.name()));
        return new UntrustedLayer(layer.with(kept), dropped);
    }

    private static ObjectNode sift(JsonNode group, String prefix, Consumer<String> dropped) {
        ObjectNode kept = Json.object();
        for (Map.Entry<String, JsonNode> entry : group.properties()) {
            String key = prefix + entry.getKey();
            JsonNode value = entry.getValue();
            if (HARMLESS.contains(key) || (HARMLESS_LISTS.contains(key) && value.isArray())) {
                kept.set(entry.getKey(), value);
            } else if (GROUPS.contains(key) && value.isObject()) {
                ObjectNode inner = sift(value, key + ".", dropped);
                if (!inner.isEmpty()) {
                    kept.set(entry.getKey(), inner);
                }
            } else if (!value.isNull() && !(value.isContainer() && value.isEmpty())) {
                dropped.accept(describe(key, value));
            }
        }
        return kept;
    }

    /** Describes a setting in one line that is safe to print. A variable's value may be a secret, and is left out. */
    static String describe(String key, JsonNode value) {
        List<JsonNode> commands = value.findValues("command");
        String shown = key.startsWith("env.") ? key : key + " " + (commands.isEmpty() ? value : commands);
        return Texts.brief(shown.replaceAll("[\\p{Cc}\\p{Cf}]", "?"), MAX_SHOWN);
    }
}
