package dev.gyre.internal.settings;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The settings of one conversation. Nothing that an untrusted project may not say ever leaves this class, except as a
 * line of {@link #ignored}. Thread-safe: readers see an immutable snapshot, which {@link #refresh} replaces.
 */
public final class Settings {
    private static final List<String> MANAGED_ONLY =
            List.of("allowManagedHooksOnly", "allowManagedPermissionRulesOnly");

    private final Workspace workspace;
    private final SettingsOptions options;
    private final List<WatchedLayer> watched;
    private final ReentrantLock refreshing = new ReentrantLock();
    private final List<String> unreported = new ArrayList<>();
    private volatile @Nullable Boolean trusted;
    private volatile Snapshot snapshot;

    private record Snapshot(List<Layer> layers, ObjectNode merged, List<String> ignored) {}

    private Settings(Workspace workspace, SettingsOptions options) {
        this.workspace = workspace;
        this.options = options;
        this.watched = open(workspace, options);
        this.snapshot = combine();
    }

    /**
     * Reads the settings.
     *
     * @throws GyreException if a file is malformed, or if a hook that may be a guard would be dropped without the
     *     user having said so
     */
    public static Settings load(Workspace workspace, SettingsOptions options) {
        Settings settings = new Settings(workspace, options);
        if (options.trust() == Trust.REMEMBERED) {
            settings.refuseToDropGuards();
        }
        return settings;
    }

    /** Returns all that may take effect as one object, with lists joined. It is shared, so not to be changed. */
    public JsonNode merged() {
        return snapshot.merged();
    }

    /** Returns what may take effect from each place, weakest first. It is the same list until something changes. */
    public List<Layer> layers() {
        return snapshot.layers();
    }

    public Set<SettingSource> sources() {
        return options.sources();
    }

    /** Whether the project is trusted. The remembered answer is looked up on first need, and then stays as it is. */
    public boolean projectTrusted() {
        Boolean known = trusted;
        if (known == null) {
            known = options.trust() == Trust.TRUSTED
                    || (options.trust() == Trust.REMEMBERED && ProjectTrust.isRemembered(workspace));
            trusted = known;
        }
        return known;
    }

    /** Lists what the project wanted and did not get for lack of trust. */
    public List<String> ignored() {
        return snapshot.ignored();
    }

    /** Reads changed files again. One that went bad keeps its last good content, and gives one warning. */
    public List<String> refresh() {
        refreshing.lock();
        try {
            reload(true);
            List<String> warnings = List.copyOf(unreported);
            unreported.clear();
            return warnings;
        } finally {
            refreshing.unlock();
        }
    }

    /** Saves a change that the conversation holds by itself, so that {@link #refresh} does not call it ignored. */
    public void save(Path file, Consumer<ObjectNode> change) {
        refreshing.lock();
        try {
            reload(true); // what others have changed is still reported
            JsonFiles.update(file, change);
            reload(false);
        } finally {
            refreshing.unlock();
        }
    }

    private void reload(boolean reportIgnored) {
        boolean changed = false;
        for (WatchedLayer layer : watched) {
            try {
                changed |= layer.reload();
            } catch (GyreException e) {
                unreported.add(e.getMessage() + " (The last good settings still apply.)");
            }
        }
        if (changed) {
            Set<String> known = new HashSet<>(ignored());
            snapshot = combine();
            ignored().stream()
                    .filter(line -> reportIgnored && !known.contains(line))
                    .forEach(line -> unreported.add("Ignored, because the project is not trusted: " + line));
        }
    }

    /** Returns the variables of the {@code env} setting. */
    public Map<String, String> environment() {
        Map<String, String> variables = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : merged().path("env").properties()) {
            if (entry.getValue().isValueNode()) {
                variables.put(entry.getKey(), entry.getValue().asString());
            }
        }
        return variables;
    }

    /** Returns what runs the {@code apiKeyHelper} command and gives its key, afresh at each call; null if none is set. */
    public @Nullable Callable<String> apiKeyHelper() {
        String command = Json.text(merged(), "apiKeyHelper");
        return command == null || command.isBlank() ? null : new ApiKeyHelper(command, workspace.with(environment()));
    }

    /** Returns the model for a caller who names none: that of the conversation's variables, or else of the settings. */
    public Optional<String> model(Workspace conversation) {
        return conversation
                .variable("ANTHROPIC_MODEL")
                .or(() -> Setting.of(merged(), "model").text());
    }

    /** Returns {@code permissions.defaultMode}. */
    public PermissionMode defaultMode() {
        String name = Json.text(merged().path("permissions"), "defaultMode");
        return name == null ? PermissionMode.DEFAULT : modeNamed(name);
    }

    /** Claude Code's {@code auto} lets a model answer the questions. Here they go to the user. */
    static PermissionMode modeNamed(String name) {
        return name.strip().equalsIgnoreCase("auto") ? PermissionMode.DEFAULT : PermissionMode.of(name);
    }

    private static List<WatchedLayer> open(Workspace workspace, SettingsOptions options) {
        List<WatchedLayer> layers = new ArrayList<>();
        Set<Path> seen = new HashSet<>(); // in the home folder, the project's files are the user's
        for (SettingSource source : SettingSource.values()) {
            if (options.sources().contains(source)) {
                for (Path file : SettingsFiles.of(workspace, source)) {
                    if (seen.add(file)) {
                        layers.add(WatchedLayer.ofFile(Layer.Source.valueOf(source.name()), file));
                    }
                }
            }
        }
        for (String value : options.extra()) {
            layers.add(WatchedLayer.ofOption(Layer.Source.COMMAND_LINE, value, workspace));
        }
        for (String value : options.managed()) {
            layers.add(WatchedLayer.ofOption(Layer.Source.MANAGED, value, workspace));
        }
        for (Path folder : SettingsFiles.managedFolders()) {
            for (Path file : SettingsFiles.managedIn(folder)) {
                layers.add(WatchedLayer.ofFile(Layer.Source.MANAGED, file));
            }
        }
        return layers;
    }

    private Snapshot combine() {
        List<Layer> layers = new ArrayList<>();
        List<String> ignored = new ArrayList<>();
        ObjectNode merged = Json.object();
        List<String> managedOnly = managedOnlyKeys();
        for (WatchedLayer each : watched) {
            Layer layer = each.layer();
            if (layer.json().isEmpty()) {
                continue;
            }
            if (layer.source().needsTrust() && !projectTrusted()) {
                UntrustedLayer split = UntrustedLayer.of(layer);
                ignored.addAll(split.dropped());
                layer = split.kept();
            } else if (layer.source() != Layer.Source.MANAGED) {
                layer = layer.with(layer.json().deepCopy().without(managedOnly));
            }
            layers.add(layer);
            mergeInto(merged, layer.json());
        }
        ignored.addAll(untrustedServers());
        return new Snapshot(List.copyOf(layers), merged, List.copyOf(ignored));
    }

    private List<String> managedOnlyKeys() {
        List<String> keys = new ArrayList<>(MANAGED_ONLY);
        for (WatchedLayer each : watched) {
            Layer layer = each.layer();
            if (layer.source() == Layer.Source.MANAGED
                    && layer.json().path("allowManagedMcpServersOnly").booleanValue(false)) {
                keys.add("allowedMcpServers");
            }
        }
        return keys;
    }

    private static void mergeInto(ObjectNode merged, JsonNode stronger) {
        for (Map.Entry<String, JsonNode> entry : stronger.properties()) {
            String key = entry.getKey();
            JsonNode value = entry.getValue();
            if (value.isObject()) {
                mergeInto(merged.get(key) instanceof ObjectNode inner ? inner : merged.putObject(key), value);
            } else if (value.isArray() && merged.get(key) instanceof ArrayNode weaker && !key.equals("fallbackModel")) {
                Set<JsonNode> joined = new LinkedHashSet<>(weaker.values());
                joined.addAll(value.values());
                merged.putArray(key).addAll(joined);
            } else if (!value.isNull()) {
                merged.set(key, value);
            }
        }
    }

    private List<String> untrustedServers() {
        return Stream.of(".mcp.json", ".gyre/mcp.json")
                .flatMap(name -> untrustedServers(workspace.folder().resolve(name)).stream())
                .toList();
    }

    private List<String> untrustedServers(Path file) {
        if (!sources().contains(SettingSource.PROJECT) || !Files.exists(file) || projectTrusted()) {
            return List.of();
        }
        try {
            return JsonFiles.read(file).path("mcpServers").properties().stream()
                    .map(server -> UntrustedLayer.describe("mcpServers." + server.getKey(), server.getValue()))
                    .map(server -> server + " in " + file)
                    .toList();
        } catch (GyreException e) {
            return List.of("the MCP servers in " + file + ", which cannot be read");
        }
    }

    private void refuseToDropGuards() {
        for (WatchedLayer each : watched) {
            Layer layer = each.layer();
            if (layer.source().needsTrust()
                    && !layer.json().path("hooks").path("PreToolUse").isEmpty()
                    && !projectTrusted()) {
                throw new GyreException(layer.name()
                        + " has a PreToolUse hook, which may be a guard, but this project is not trusted to run it."
                        + " Pass --trust-project to run the project's hooks, or --no-trust-project to go on without"
                        + " them (in Java: Trust.TRUSTED or Trust.UNTRUSTED).");
            }
        }
    }
}
