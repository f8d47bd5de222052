package dev.gyre.internal.sandbox;

import dev.gyre.error.GyreException;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.support.Json;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The {@code sandbox} settings, as they stand at each call. A value of the wrong type is an error. */
record SandboxSettings(Settings settings, Workspace workspace) {
    /** A command with any of these may be more than one, so no exclusion covers it. */
    private static final Pattern COMPOUND = Pattern.compile("[;&|<>()`$\\n]");

    boolean enabled() {
        return flag("enabled", false);
    }

    boolean mayLeave() {
        return flag("allowUnsandboxedCommands", true);
    }

    boolean allowsUnixSockets() {
        return flag("network.allowAllUnixSockets", false);
    }

    boolean keepsHostProc() {
        return flag("enableWeakerNestedSandbox", false);
    }

    boolean allowsNetwork() {
        return texts("network.allowedDomains", "").contains("*")
                && texts("network.deniedDomains", "").isEmpty();
    }

    boolean excludes(String command) {
        String words = command.strip() + " ";
        return !COMPOUND.matcher(words).find()
                && texts("excludedCommands", "").stream()
                        .anyMatch(pattern -> words.startsWith(pattern.replaceFirst("[ :]\\*$", "") + " "));
    }

    List<String> hiddenVariables() {
        return texts("credentials.envVars", "name");
    }

    /** Returns the absolute paths of a list, with links still in them. */
    List<Path> paths(String key) {
        List<Path> paths = new ArrayList<>();
        for (String text : texts(key, "path")) {
            String path = text.replaceFirst("/\\*\\*$", "/");
            if (path.contains("*")) {
                throw invalid(key, "paths without wildcards, not '" + text + "'. A Read or Edit rule may have them");
            }
            paths.add(workspace.resolve(path).normalize());
        }
        return paths;
    }

    List<String> unsupported() {
        List<String> warnings = new ArrayList<>();
        if (!allowsNetwork() && !texts("network.allowedDomains", "").isEmpty()) {
            warnings.add("The sandbox cannot filter by domain, so commands have no network. To open all of it, set"
                    + " sandbox.network.allowedDomains to [\"*\"], with no deniedDomains.");
        }
        if (!allowsUnixSockets() && !texts("network.allowUnixSockets", "").isEmpty()) {
            warnings.add("The sandbox cannot allow single Unix sockets, so commands have none. To allow all, set"
                    + " sandbox.network.allowAllUnixSockets.");
        }
        return warnings;
    }

    private boolean flag(String key, boolean ifAbsent) {
        JsonNode value = value(key);
        if (!value.isMissingNode() && !value.isBoolean()) {
            throw invalid(key, "true or false");
        }
        return value.booleanValue(ifAbsent);
    }

    /** Reads a list whose items are text, or objects with the text in {@code field}. */
    private List<String> texts(String key, String field) {
        JsonNode list = value(key);
        if (!list.isMissingNode() && !list.isArray()) {
            throw invalid(key, "a list");
        }
        return Json.list(list, item -> {
            JsonNode text = item.isObject() ? item.path(field) : item;
            if (!text.isString() || text.stringValue().isBlank()) {
                throw invalid(key, "a list of strings, but holds " + item);
            }
            return text.stringValue().strip();
        });
    }

    private JsonNode value(String key) {
        return settings.merged().at("/sandbox/" + key.replace('.', '/'));
    }

    private static GyreException invalid(String key, String expected) {
        return new GyreException("The setting sandbox." + key + " must be " + expected + ".");
    }
}
