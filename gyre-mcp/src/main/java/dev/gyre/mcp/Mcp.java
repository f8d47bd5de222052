package dev.gyre.mcp;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.mcp.config.ConfigFiles;
import dev.gyre.internal.mcp.config.Definition;
import dev.gyre.internal.mcp.config.Entry;
import dev.gyre.internal.mcp.config.Policy;
import dev.gyre.internal.mcp.config.Scope;
import dev.gyre.internal.settings.JsonFiles;
import dev.gyre.internal.settings.SettingsFiles;
import dev.gyre.permission.SettingSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Connects conversations to MCP servers. Immutable: one can serve many engines, each of which starts its own servers
 * as it opens, and ends them as it closes.
 *
 * {@snippet :
 * Mcp mcp = Mcp.builder().server("docs", McpServer.stdio("docs-server", "--quiet")).build();
 * QueryEngine engine = gyre.engine(repo).extension(mcp).allow("mcp__docs").open();
 * }
 */
public final class Mcp implements Extension.Factory {
    private final Map<String, McpServer> servers;
    private final List<McpClient> shared;
    private final boolean strict;
    private final List<Path> managedFolders;
    private final Elicitation.@Nullable Callback elicitation;

    private Mcp(Builder builder) {
        this.servers = new LinkedHashMap<>(builder.servers);
        this.shared = List.copyOf(builder.shared);
        this.strict = builder.strict;
        this.managedFolders = builder.managedFolders;
        this.elicitation = builder.elicitation;
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public Extension create(ExtensionContext context) {
        Map<String, Definition> definitions = strict ? new LinkedHashMap<>() : configured(context);
        for (Map.Entry<String, McpServer> server : servers.entrySet()) {
            definitions.put(
                    server.getKey(),
                    server.getValue()
                            .define(server.getKey(), context.workspace().environment()));
        }
        Policy policy = new Policy(managedFolders, context.workspace().environment());
        McpExtension extension = new McpExtension(context, policy, elicitation);
        for (McpClient client : shared) {
            definitions.remove(client.connection().definition().name());
            extension.share(client.connection());
        }
        try {
            definitions.putAll(policy.managedServers());
        } catch (GyreException e) {
            context.emit(new Event.Warning("mcp", "No managed MCP servers were taken. " + e.getMessage()));
        }
        for (Definition definition : definitions.values()) {
            extension.start(definition);
        }
        return extension;
    }

    private static Map<String, Definition> configured(ExtensionContext context) {
        ConfigFiles files = new ConfigFiles(context.workspace());
        Set<SettingSource> sources = context.settingSources();
        Map<String, Definition> found = new LinkedHashMap<>();
        if (sources.contains(SettingSource.USER)) {
            found.putAll(files.read(Scope.USER));
        }
        if (sources.contains(SettingSource.PROJECT)) {
            for (Definition server : files.read(Scope.PROJECT).values()) {
                if (context.projectTrusted() && !ConfigFiles.isBlocked(server.name(), context.settings())) {
                    found.put(server.name(), server);
                }
            }
        }
        if (sources.contains(SettingSource.LOCAL)) {
            found.putAll(files.read(Scope.LOCAL));
        }
        for (String problem : files.problems()) {
            context.emit(new Event.Warning("mcp", "No MCP servers were taken from one file. " + problem));
        }
        return found;
    }

    /** Collects servers. Of two with one name the later counts, and any beats one from the configuration files. */
    public static final class Builder {
        private final Map<String, McpServer> servers = new LinkedHashMap<>();
        private final List<McpClient> shared = new ArrayList<>();
        private boolean strict;
        private List<Path> managedFolders = SettingsFiles.managedFolders();
        private Elicitation.@Nullable Callback elicitation;

        private Builder() {}

        public Builder server(String name, McpServer server) {
            servers.put(name, server);
            return this;
        }

        /** Adds the servers in text of the form {@code {"mcpServers": {...}}}. */
        public Builder config(String json) {
            String source = "The MCP configuration";
            return config(JsonFiles.parse(json, source), source);
        }

        /** Adds the servers in a file of the form of {@code .mcp.json}, which is read now. */
        public Builder config(Path file) {
            if (!Files.exists(file)) {
                throw new GyreException("The MCP configuration " + file + " does not exist.");
            }
            return config(JsonFiles.read(file), file.toString());
        }

        private Builder config(JsonNode json, String source) {
            Entry.requiredIn(json, source).forEach((name, entry) -> server(name, McpServer.of(entry)));
            return this;
        }

        /** Adds a server that is connected already. */
        public Builder shared(McpClient client) {
            shared.add(client);
            return this;
        }

        /** Ignores the configuration files. Otherwise those of the engine's setting sources are read. */
        public Builder strict(boolean on) {
            strict = on;
            return this;
        }

        /** Lets servers ask the user questions. */
        public Builder elicitation(Elicitation.Callback callback) {
            elicitation = callback;
            return this;
        }

        /** For tests, which cannot write to the machine's own. */
        Builder managedFolders(List<Path> folders) {
            managedFolders = folders;
            return this;
        }

        public Mcp build() {
            return new Mcp(this);
        }
    }
}
