package dev.gyre.internal.mcp.config;

import dev.gyre.error.GyreException;
import dev.gyre.internal.settings.JsonFiles;
import dev.gyre.internal.settings.SettingsFiles;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The files that define servers: Claude Code's, which are only read, and on top of them Gyre's own. */
public final class ConfigFiles {
    private static final String OWN_NAME = "mcp.json";
    private static final String SERVERS = "mcpServers";
    private static final String PROJECTS = "projects";

    private final Workspace workspace;
    private final List<String> problems = new ArrayList<>();
    private final Map<Path, JsonNode> parsed = new HashMap<>();

    /** Each file is read once, so make a new one to see changes. For one thread. */
    public ConfigFiles(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Returns the servers of one scope. A file that cannot be read is skipped, and noted among the problems. */
    public Map<String, Definition> read(Scope scope) {
        Map<String, Definition> servers = new LinkedHashMap<>();
        for (Path file : List.of(claudeFile(scope), ownFile(scope))) {
            for (Map.Entry<String, JsonNode> entry : entriesOf(file, scope).entrySet()) {
                servers.put(
                        entry.getKey(), Entry.read(entry.getKey(), entry.getValue(), scope, workspace.environment()));
            }
        }
        return servers;
    }

    public List<String> problems() {
        return List.copyOf(problems);
    }

    /** Returns whether the settings block a project's server of this name. */
    public static boolean isBlocked(String name, JsonNode settings) {
        JsonNode blocked = settings.path("disabledMcpjsonServers");
        return (blocked.isArray() ? blocked.valueStream() : Stream.of(blocked))
                .anyMatch(item -> name.equals(item.stringValue(null)));
    }

    /** Returns the file that {@link #add} and {@link #remove} change. */
    public Path ownFile(Scope scope) {
        return (scope == Scope.PROJECT ? workspace.folder().resolve(".gyre") : workspace.gyreHome()).resolve(OWN_NAME);
    }

    /** Returns the file in which Claude Code keeps the servers of a scope. */
    public Path claudeFile(Scope scope) {
        return scope == Scope.PROJECT ? workspace.folder().resolve(".mcp.json") : SettingsFiles.claudeState(workspace);
    }

    /** Returns whether Gyre's own file defines this server. */
    public boolean owns(String name, Scope scope) {
        return entriesOf(ownFile(scope), scope).containsKey(name);
    }

    public void add(String name, JsonNode entry, Scope scope) {
        JsonFiles.update(ownFile(scope), json -> {
            if (serversIn(json, scope).putIfAbsent(name, entry) != null) {
                throw new GyreException(ownFile(scope) + " already has a server named " + name + ". Remove it first.");
            }
        });
    }

    public void remove(String name, Scope scope) {
        JsonFiles.update(ownFile(scope), json -> serversIn(json, scope).remove(name));
    }

    private ObjectNode serversIn(ObjectNode file, Scope scope) {
        ObjectNode section = scope == Scope.LOCAL
                ? file.withObjectProperty(PROJECTS)
                        .withObjectProperty(workspace.folder().toString())
                : file;
        return section.withObjectProperty(SERVERS);
    }

    private Map<String, JsonNode> entriesOf(Path file, Scope scope) {
        try {
            JsonNode json = parsed.get(file);
            if (json == null) {
                parsed.put(file, Json.object()); // a broken file is reported once
                json = JsonFiles.read(file);
                parsed.put(file, json);
            }
            if (scope == Scope.PROJECT) {
                return Entry.requiredIn(json, file.toString());
            }
            return Entry.allIn(
                    scope == Scope.LOCAL
                            ? json.path(PROJECTS).path(workspace.folder().toString())
                            : json,
                    file.toString());
        } catch (GyreException e) {
            problems.add(Texts.describe(e));
            return Map.of();
        }
    }
}
