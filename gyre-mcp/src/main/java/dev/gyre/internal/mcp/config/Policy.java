package dev.gyre.internal.mcp.config;

import dev.gyre.error.GyreException;
import dev.gyre.internal.settings.JsonFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Decides which servers may run, by an administrator's fixed set and the lists in the settings. It fails closed: under
 * a policy that cannot be read, no server runs.
 */
public final class Policy {
    private static final String FILE_NAME = "managed-mcp.json";

    private final List<Path> files;
    private final Map<String, String> variables;

    /** Looks for the fixed set in these folders, of which a later one is the stronger. */
    public Policy(List<Path> managedFolders, Map<String, String> variables) {
        this.files = managedFolders.stream()
                .map(folder -> folder.resolve(FILE_NAME))
                .filter(file -> !Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) // one that may be there counts
                .toList();
        this.variables = variables;
    }

    /**
     * Returns the servers of the fixed set.
     *
     * @throws GyreException if one of its files is damaged
     */
    public Map<String, Definition> managedServers() {
        Map<String, Definition> servers = new LinkedHashMap<>();
        for (Path file : files) {
            Entry.requiredIn(JsonFiles.read(file), file.toString())
                    .forEach((name, entry) -> servers.put(name, Entry.read(name, entry, Scope.MANAGED, variables)));
        }
        return servers;
    }

    /** Returns why a server must not run under these settings. */
    public Optional<String> refusal(Definition server, JsonNode settings) {
        if (server.address() instanceof Address.Unusable) {
            return Optional.empty(); // it never runs, and has a reason of its own
        }
        try {
            Optional<ServerList> denied = ServerList.read(settings, "deniedMcpServers", variables);
            Optional<ServerList> allowed = ServerList.read(settings, "allowedMcpServers", variables);
            if (denied.filter(list -> list.denies(server)).isPresent()) {
                return Optional.of("It is blocked by deniedMcpServers.");
            } else if (server.address() instanceof Address.Hosted) {
                return Optional.empty(); // the host's own code, like a tool that it passes in
            } else if (!files.isEmpty() && server.scope() != Scope.MANAGED) {
                return Optional.of("Only the servers in " + files.getLast() + " may run.");
            }
            return allowed.filter(list -> !list.allows(server)).map(list -> "It is not among allowedMcpServers.");
        } catch (GyreException e) {
            return Optional.of("No server runs while the policy is malformed: " + e.getMessage());
        }
    }
}
