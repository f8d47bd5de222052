package dev.gyre.internal.hook;

import dev.gyre.error.GyreException;
import dev.gyre.internal.settings.RuleText;
import dev.gyre.internal.support.Json;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Permission decisions and updates in the JSON form that hooks and SDK hosts share. */
public final class PermissionJson {
    private PermissionJson() {}

    /** Reads an allow or a deny, and throws a {@link GyreException} for anything else. */
    public static Decision decision(JsonNode json) {
        return switch (json.path("behavior").asString("")) {
            case "allow" ->
                new Decision.Allow(
                        json.get("updatedInput") instanceof ObjectNode input ? input : null,
                        Json.list(json.path("updatedPermissions"), PermissionJson::update));
            case "deny" ->
                new Decision.Deny(
                        json.path("message").asString("Permission was refused."),
                        json.path("interrupt").asBoolean(false));
            default -> throw new GyreException("A permission decision needs the behavior 'allow' or 'deny'.");
        };
    }

    public static ObjectNode toJson(PermissionUpdate update) {
        ObjectNode json = Json.object();
        switch (update) {
            case PermissionUpdate.Rules rules ->
                json.put("type", wireName(rules.change()) + "Rules")
                        .put("behavior", wireName(rules.behavior()))
                        .set("rules", Json.array(rules.rules(), PermissionJson::ruleToJson));
            case PermissionUpdate.Directories directories ->
                json.put("type", wireName(directories.change()) + "Directories")
                        .set(
                                "directories",
                                Json.strings(directories.directories().stream()
                                        .map(Path::toString)
                                        .toList()));
            case PermissionUpdate.Mode mode ->
                json.put("type", "setMode").put("mode", mode.mode().id());
        }
        return json.put("destination", wireName(update.destination()));
    }

    private static PermissionUpdate update(JsonNode json) {
        String type = json.path("type").asString("");
        String place = json.path("destination").asString("session");
        PermissionUpdate.Destination destination =
                constant(PermissionUpdate.Destination.values(), place.equals("cliArg") ? "session" : place);
        if (type.equals("setMode")) {
            return new PermissionUpdate.Mode(PermissionMode.of(json.path("mode").asString("")), destination);
        }
        PermissionUpdate.Change change =
                constant(PermissionUpdate.Change.values(), type.replaceFirst("(Rules|Directories)$", ""));
        if (type.endsWith("Directories")) {
            List<Path> folders = Json.list(json.path("directories"), folder -> Path.of(folder.asString("")));
            return new PermissionUpdate.Directories(change, folders, destination);
        }
        Behavior behavior = constant(Behavior.values(), json.path("behavior").asString(""));
        return new PermissionUpdate.Rules(
                change, behavior, Json.list(json.path("rules"), PermissionJson::rule), destination);
    }

    private static String rule(JsonNode json) {
        String content = json.path("ruleContent").asString("");
        return json.path("toolName").asString("") + (content.isEmpty() ? "" : "(" + content + ")");
    }

    private static ObjectNode ruleToJson(String text) {
        RuleText rule = RuleText.parse(text);
        ObjectNode json = Json.object().put("toolName", rule.tool());
        return rule.specifier().isEmpty() ? json : json.put("ruleContent", rule.specifier());
    }

    private static <E extends Enum<E>> E constant(E[] constants, String name) {
        return Arrays.stream(constants)
                .filter(constant -> wireName(constant).equals(name))
                .findFirst()
                .orElseThrow(() -> new GyreException("A permission update has the unknown value '" + name + "'."));
    }

    private static String wireName(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace("_settings", "Settings");
    }
}
