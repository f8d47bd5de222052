package dev.gyre.internal.permission;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.settings.Layer;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.settings.SettingsFiles;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.permission.Behavior;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.permission.PermissionUpdate.Change;
import dev.gyre.permission.PermissionUpdate.Destination;
import dev.gyre.permission.SettingSource;
import dev.gyre.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The live permissions of a conversation and its subagents: those of the settings, of the options and of updates.
 * Thread-safe. Readers get an immutable {@link RuleSet}, which is built again after a change.
 */
final class RuleBook {
    static final String BLOCK_READS = "blockReadsOutsideWorkingDirectories";
    static final String BLOCK_WRITES = "blockWritesOutsideWorkingDirectories";
    static final String NEVER_ASK = "denyInsteadOfPrompting";

    private static final String NO_BYPASS = "disableBypassPermissionsMode";
    private static final String DIRECTORIES = "additionalDirectories";
    private static final String OPTIONS = "the options";

    private final Workspace workspace;
    private final Settings settings;
    private final List<Rule> given = new ArrayList<>();
    private final ReentrantLock lock = new ReentrantLock();

    /** What updates have set, in the form of a settings file's {@code permissions}. */
    private final Map<Destination, ObjectNode> updated = new TreeMap<>();

    private volatile PermissionMode mode;
    private volatile @Nullable Built built;

    private record Built(List<Layer> from, RuleSet rules) {}

    RuleBook(Workspace workspace, Settings settings, PermissionOptions options) {
        this.workspace = workspace;
        this.settings = settings;
        given.addAll(parse(Behavior.DENY, options.deny(), OPTIONS));
        given.addAll(parse(Behavior.ASK, options.ask(), OPTIONS));
        given.addAll(parse(Behavior.ALLOW, options.allow(), OPTIONS));
        if (!options.directories().isEmpty()) {
            apply(new PermissionUpdate.Directories(Change.ADD, options.directories(), Destination.SESSION));
        }
        this.mode = options.mode() == null ? settings.defaultMode() : permitted(options.mode());
    }

    Workspace workspace() {
        return workspace;
    }

    Settings settings() {
        return settings;
    }

    PermissionMode mode() {
        PermissionMode chosen = mode;
        return chosen == PermissionMode.BYPASS_PERMISSIONS && isOn(NO_BYPASS) ? PermissionMode.DEFAULT : chosen;
    }

    List<Rule> parse(Behavior behavior, List<String> rules, String source) {
        List<Rule> parsed = new ArrayList<>();
        for (String rule : rules) {
            parsed.add(new Rule(behavior, rule, source, workspace.folder(), workspace));
        }
        return parsed;
    }

    /** Whether an administrator has said that only managed rules may allow anything. */
    boolean onlyManagedGrants() {
        return settings.merged().path("allowManagedPermissionRulesOnly").booleanValue(false);
    }

    @SuppressWarnings("ReferenceEquality") // Settings gives the same list until something changes
    RuleSet current() {
        Built known = built;
        if (known != null && known.from() == settings.layers()) {
            return known.rules();
        }
        lock.lock();
        try {
            List<Layer> layers = settings.layers();
            RuleSet rules = build(layers);
            built = new Built(layers, rules);
            return rules;
        } finally {
            lock.unlock();
        }
    }

    /** Applies an update at once, and saves it if it asks for that. If it is refused, nothing changes. */
    void apply(PermissionUpdate update) {
        Consumer<ObjectNode> change = changeOf(update);
        lock.lock();
        try {
            if (update.destination() != Destination.SESSION) {
                settings.save(
                        fileFor(update.destination()), json -> change.accept(json.withObjectProperty("permissions")));
            }
            change.accept(updated.computeIfAbsent(update.destination(), unused -> Json.object()));
            if (update instanceof PermissionUpdate.Mode chosen) {
                mode = chosen.mode();
            }
            built = null;
        } finally {
            lock.unlock();
        }
    }

    /** Takes the updates and the mode of another book. */
    void takeOver(RuleBook other) {
        other.lock.lock();
        lock.lock();
        try {
            other.updated.forEach((destination, permissions) -> updated.put(destination, permissions.deepCopy()));
            mode = other.mode;
            built = null;
        } finally {
            lock.unlock();
            other.lock.unlock();
        }
    }

    private Consumer<ObjectNode> changeOf(PermissionUpdate update) {
        if (update instanceof PermissionUpdate.Rules rules) {
            List<String> texts = parse(rules.behavior(), rules.rules(), OPTIONS).stream()
                    .map(Rule::text)
                    .toList();
            return listChange(Names.of(rules.behavior()), rules.change(), texts);
        }
        if (update instanceof PermissionUpdate.Directories folders) {
            List<String> paths = new ArrayList<>();
            for (Path given : folders.directories()) {
                Path folder = workspace.resolve(given.toString()).normalize();
                if (folders.change() != Change.REMOVE && !Files.isDirectory(folder)) {
                    throw new GyreException("Cannot add " + folder + " to the working folders: it is not a folder.");
                }
                paths.add(folder.toString());
            }
            return listChange(DIRECTORIES, folders.change(), paths);
        }
        String name = permitted(((PermissionUpdate.Mode) update).mode()).id();
        return permissions -> permissions.put("defaultMode", name);
    }

    private static Consumer<ObjectNode> listChange(String key, Change change, List<String> items) {
        return permissions -> {
            Set<String> list = new LinkedHashSet<>(change == Change.REPLACE ? List.of() : strings(permissions, key));
            if (change == Change.REMOVE) {
                items.forEach(list::remove);
            } else {
                list.addAll(items);
            }
            permissions.set(key, Json.strings(list));
        };
    }

    private PermissionMode permitted(PermissionMode wanted) {
        if (wanted == PermissionMode.BYPASS_PERMISSIONS && isOn(NO_BYPASS)) {
            throw new GyreException("The mode bypassPermissions is switched off by permissions." + NO_BYPASS + ".");
        }
        return wanted;
    }

    private Path fileFor(Destination destination) {
        if (destination == Destination.USER_SETTINGS) {
            return SettingsFiles.own(workspace, SettingSource.USER);
        }
        Path file = SettingsFiles.own(
                workspace, destination == Destination.LOCAL_SETTINGS ? SettingSource.LOCAL : SettingSource.PROJECT);
        if (!RealPaths.orItself(file).equals(file)) {
            throw new GyreException(
                    "Will not write " + file + ": a link leads it to " + RealPaths.orItself(file) + ".");
        }
        return file;
    }

    /** A restriction holds if any layer sets it, since a project must not be able to lift the user's. */
    private boolean isOn(String setting) {
        for (Layer layer : settings.layers()) {
            JsonNode value = layer.json().path("permissions").path(setting);
            if (value.booleanValue(false) || value.stringValue("").equalsIgnoreCase("disable")) {
                return true;
            }
        }
        return false;
    }

    private RuleSet build(List<Layer> layers) {
        List<Rule> rules = new ArrayList<>();
        List<Rule> managed = new ArrayList<>();
        Set<Path> directories = new LinkedHashSet<>(List.of(workspace.folder()));
        for (Layer layer : layers) {
            List<Rule> into = layer.source() == Layer.Source.MANAGED ? managed : rules;
            collect(layer.json().path("permissions"), layer.name(), rootOf(layer), into, directories);
        }
        rules.addAll(given);
        for (ObjectNode permissions : updated.values()) {
            collect(permissions, "this session", workspace.folder(), rules, directories);
        }
        if (onlyManagedGrants()) {
            rules.removeIf(rule -> !rule.restricts());
        }
        rules.addAll(0, managed);
        Set<String> switches = new HashSet<>();
        for (String setting : List.of(BLOCK_READS, BLOCK_WRITES, NEVER_ASK)) {
            if (isOn(setting)) {
                switches.add(setting);
            }
        }
        return new RuleSet(rules, List.copyOf(directories), switches, new ProtectedPaths(workspace, layers));
    }

    private Path rootOf(Layer layer) {
        boolean ownFolder = layer.source() == Layer.Source.USER || layer.source() == Layer.Source.COMMAND_LINE;
        Path file = layer.file();
        return ownFolder && file != null ? requireNonNull(file.getParent()) : workspace.folder();
    }

    private void collect(JsonNode permissions, String source, Path root, List<Rule> rules, Set<Path> directories) {
        for (Behavior behavior : Behavior.values()) {
            for (String rule : strings(permissions, Names.of(behavior))) {
                rules.add(new Rule(behavior, rule, source, root, workspace));
            }
        }
        for (String folder : strings(permissions, DIRECTORIES)) {
            directories.add(RealPaths.orItself(workspace.resolve(folder)));
        }
    }

    private static List<String> strings(JsonNode object, String key) {
        return Json.list(object.path(key), JsonNode::asString);
    }
}
