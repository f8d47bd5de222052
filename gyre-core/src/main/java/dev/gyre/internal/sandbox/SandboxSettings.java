package dev.gyre.internal.sandbox;

import dev.gyre.error.GyreException;
import dev.gyre.internal.settings.Setting;
import dev.gyre.internal.settings.Settings;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The {@code sandbox} settings, as they stand at each call. A value of the wrong type is an error. */
record SandboxSettings(Settings settings, Workspace workspace) {
    /** A command with any of these may be more than one, so no exclusion covers it. */
    private static final Pattern COMPOUND = Pattern.compile("[;&|<>()`$\\n]");

    boolean enabled() {
        return get("enabled").flag(false);
    }

    boolean mayLeave() {
        return get("allowUnsandboxedCommands").flag(true);
    }

    boolean allowsUnixSockets() {
        return get("network.allowAllUnixSockets").flag(false);
    }

    boolean keepsHostProc() {
        return get("enableWeakerNestedSandbox").flag(false);
    }

    boolean allowsNetwork() {
        return get("network.allowedDomains").texts().contains("*")
                && get("network.deniedDomains").texts().isEmpty();
    }

    boolean excludes(String command) {
        String words = command.strip() + " ";
        return !COMPOUND.matcher(words).find()
                && get("excludedCommands").texts().stream()
                        .anyMatch(pattern -> words.startsWith(pattern.replaceFirst("[ :]\\*$", "") + " "));
    }

    List<String> hiddenVariables() {
        return get("credentials.envVars").texts("name");
    }

    /** Returns the absolute paths of a list, with links still in them. */
    List<Path> paths(String key) {
        List<Path> paths = new ArrayList<>();
        for (String text : get(key).texts("path")) {
            String path = text.replaceFirst("/\\*\\*$", "/");
            if (path.contains("*")) {
                throw new GyreException("The setting sandbox." + key + " must be paths without wildcards, not '" + text
                        + "'. A Read or Edit rule may have them.");
            }
            paths.add(workspace.resolve(path).normalize());
        }
        return paths;
    }

    List<String> unsupported() {
        List<String> warnings = new ArrayList<>();
        if (!allowsNetwork() && !get("network.allowedDomains").texts().isEmpty()) {
            warnings.add("The sandbox cannot filter by domain, so commands have no network. To open all of it, set"
                    + " sandbox.network.allowedDomains to [\"*\"], with no deniedDomains.");
        }
        if (!allowsUnixSockets() && !get("network.allowUnixSockets").texts().isEmpty()) {
            warnings.add("The sandbox cannot allow single Unix sockets, so commands have none. To allow all, set"
                    + " sandbox.network.allowAllUnixSockets.");
        }
        return warnings;
    }

    /** Returns the setting at a dotted path below {@code sandbox}. */
    private Setting get(String key) {
        Setting setting = Setting.of(settings.merged(), "sandbox");
        for (String name : key.split("\\.", -1)) {
            setting = setting.get(name);
        }
        return setting;
    }
}
