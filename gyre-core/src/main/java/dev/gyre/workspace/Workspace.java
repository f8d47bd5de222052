package dev.gyre.workspace;

import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Where a conversation works. Nothing in Gyre reads the JVM's own folder, environment or home in its place.
 *
 * @param folder the project, as a real path
 * @param environment the variables of this conversation, credentials included
 * @param gyreHome where Gyre keeps its own data
 */
public record Workspace(Path folder, Map<String, String> environment, Path gyreHome, Clock clock) {
    public Workspace {
        environment = Map.copyOf(environment);
    }

    /** Returns the user's home folder. */
    public Path home() {
        return homeIn(environment);
    }

    /** Returns the folder of the user's Claude Code configuration, which Gyre reads and never writes. */
    public Path claudeHome() {
        return variable("CLAUDE_CONFIG_DIR").map(Path::of).orElseGet(() -> home().resolve(".claude"));
    }

    /** Returns a variable that is set and not empty. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    /** Makes a path absolute: {@code ~} is the home folder, and a relative path starts in the project. */
    public Path resolve(String path) {
        return path.equals("~") || path.startsWith("~/") ? Path.of(home() + path.substring(1)) : folder.resolve(path);
    }

    /** Returns this workspace with more variables, which replace any of the same name. */
    public Workspace with(Map<String, String> variables) {
        Map<String, String> merged = new HashMap<>(environment);
        merged.putAll(variables);
        return new Workspace(folder, merged, gyreHome, clock);
    }

    /** Returns {@code HOME}, which the {@code user.home} property ignores, or else that property. */
    public static Path homeIn(Map<String, String> environment) {
        String home = environment.getOrDefault("HOME", "");
        return Path.of(home.isEmpty() ? System.getProperty("user.home") : home);
    }

    @Override
    public String toString() {
        return "Workspace[" + folder + "]"; // the environment holds credentials
    }
}
