package dev.gyre.internal.mcp.config;

import dev.gyre.error.GyreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The entries of {@code allowedMcpServers} or {@code deniedMcpServers}, by their kind. */
record ServerList(List<String> names, List<List<String>> commands, List<UrlPattern> urls) {
    /**
     * Reads a list, if the settings have it.
     *
     * @throws GyreException if any of it is malformed
     */
    static Optional<ServerList> read(JsonNode settings, String key, Map<String, String> variables) {
        if (!settings.hasNonNull(key)) {
            return Optional.empty();
        } else if (!settings.path(key).isArray()) {
            throw new GyreException(key + " must be a list.");
        }
        ServerList list = new ServerList(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (JsonNode entry : settings.path(key)) {
            try {
                list.add(entry, variables);
            } catch (GyreException e) {
                throw new GyreException(key + " has the entry " + entry + ". " + e.getMessage(), e);
            }
        }
        return Optional.of(list);
    }

    private void add(JsonNode entry, Map<String, String> variables) {
        JsonNode name = entry.path("serverName");
        JsonNode url = entry.path("serverUrl");
        JsonNode command = entry.path("serverCommand");
        if (entry.size() != 1) {
            throw new GyreException("Write exactly one of serverName, serverCommand and serverUrl.");
        } else if (name.isString() && !name.asString().isBlank()) {
            names.add(name.asString().strip());
        } else if (url.isString()) {
            urls.add(UrlPattern.parse(Entry.expand(url, "serverUrl", variables).strip()));
        } else if (command.isArray() && !command.isEmpty()) {
            commands.add(command.valueStream()
                    .map(word -> Entry.expand(word, "Each of serverCommand", variables))
                    .toList());
        } else {
            throw new GyreException("Write serverName or serverUrl as text, or serverCommand as a list of words.");
        }
    }

    boolean denies(Definition server) {
        return names.contains(server.name()) || covers(server.address(), true);
    }

    /** Anyone can choose a server's name, so it counts only where the list has no entry for that kind of address. */
    boolean allows(Definition server) {
        boolean byAddress = server.address() instanceof Address.Web ? !urls.isEmpty() : !commands.isEmpty();
        return byAddress ? covers(server.address(), false) : names.contains(server.name());
    }

    private boolean covers(Address address, boolean anyPort) {
        return address instanceof Address.Web web
                ? urls.stream().anyMatch(pattern -> pattern.matches(web.url(), anyPort))
                : address instanceof Address.Program program && commands.contains(program.command());
    }
}
