package dev.gyre.cli.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.gyre.cli.io.ControlCharacters;
import dev.gyre.cli.io.Invocation;
import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.config.Address;
import dev.gyre.internal.mcp.config.ConfigFiles;
import dev.gyre.internal.mcp.config.Definition;
import dev.gyre.internal.mcp.config.Entry;
import dev.gyre.internal.mcp.config.Policy;
import dev.gyre.internal.mcp.config.Scope;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.settings.SettingsFiles;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.workspace.Workspace;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Edits and shows the configuration of MCP servers. It starts none. Each annotated method is a subcommand. */
@Command(name = "mcp", description = "Add, list and remove MCP servers.")
public final class McpCommand implements Callable<Integer> {
    private static final List<Scope> SCOPES = List.of(Scope.LOCAL, Scope.PROJECT, Scope.USER);
    private static final String SCOPE_HELP =
            "local (you, in this folder), project (all who work here) or user (you, everywhere).";

    private final Invocation invocation;

    public McpCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        return list();
    }

    @Command(description = "Add a server: `gyre mcp add NAME -- COMMAND [ARGUMENT...]` or `gyre mcp add NAME URL`.")
    void add(
            @Option(
                            names = {"-s", "--scope"},
                            defaultValue = "local",
                            paramLabel = "SCOPE",
                            description = SCOPE_HELP + " The default is local.")
                    String scope,
            @Option(
                            names = {"-t", "--transport"},
                            paramLabel = "TYPE",
                            description = "stdio, http or sse. The default is http for a URL.")
                    @Nullable
                    String transport,
            @Option(
                            names = {"-e", "--env"},
                            paramLabel = "NAME=VALUE",
                            description = "A variable for the command.")
                    @Nullable
                    List<String> variables,
            @Option(
                            names = {"-H", "--header"},
                            paramLabel = "'NAME: VALUE'",
                            description = "A header for each request.")
                    @Nullable
                    List<String> headers,
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1..*", arity = "1..*", paramLabel = "COMMAND|URL") List<String> target) {
        if (!name.matches("[\\w-]+")) {
            throw new GyreException("A server's name may hold only letters, digits, _ and -.");
        }
        String type = requireNonNullElse(transport, target.getFirst().matches("(?i)https?://.*") ? "http" : "stdio")
                .toLowerCase(Locale.ROOT);
        ObjectNode entry = Json.object().put("type", type);
        if (type.equals("stdio") && headers == null) {
            entry.put("command", target.getFirst()).set("args", Json.strings(target.subList(1, target.size())));
            putPairs(entry, "env", variables, '=');
        } else if (!type.equals("stdio") && variables == null && target.size() == 1) {
            putPairs(entry.put("url", target.getFirst()), "headers", headers, ':');
        } else {
            throw new GyreException("A command takes arguments and --env; a URL takes only --header.");
        }
        save(name, entry, scopeNamed(scope));
    }

    @Command(description = "List the servers as they are configured. `gyre doctor` connects to them.")
    int list() {
        Workspace workspace = Workspaces.of(invocation);
        Settings settings = Workspaces.settings(workspace);
        ConfigFiles files = new ConfigFiles(workspace);
        Policy policy = new Policy(SettingsFiles.managedFolders(), workspace.environment());
        List<Definition> servers = Stream.concat(
                        policy.managedServers().values().stream(),
                        SCOPES.stream().flatMap(scope -> files.read(scope).values().stream()))
                .toList();
        Set<String> inUse = new HashSet<>();
        for (Definition server : servers) {
            String note = whyUnused(server, settings, inUse)
                    .or(() -> policy.refusal(server, settings.merged()))
                    .map(reason -> "  [" + reason + "]")
                    .orElse("");
            print(server.name() + " (" + Names.of(server.scope()) + "): " + target(server.written()) + note);
        }
        files.problems().forEach(invocation::warn);
        if (servers.isEmpty() && files.problems().isEmpty()) {
            print("No MCP servers are configured. `gyre mcp add` adds one.");
        }
        return files.problems().isEmpty() ? Invocation.SUCCESS : Invocation.FAILURE;
    }

    @Command(description = "Remove a server from Gyre's own files.")
    void remove(
            @Option(
                            names = {"-s", "--scope"},
                            paramLabel = "SCOPE",
                            description = SCOPE_HELP)
                    @Nullable
                    String scope,
            @Parameters(paramLabel = "NAME") String name) {
        ConfigFiles files = new ConfigFiles(Workspaces.of(invocation));
        List<Scope> searched = scope == null ? SCOPES : List.of(scopeNamed(scope));
        List<Scope> owning =
                searched.stream().filter(each -> files.owns(name, each)).toList();
        files.problems().forEach(invocation::warn);
        if (owning.size() > 1) {
            throw new GyreException(name + " is in the scopes "
                    + owning.stream().map(Names::of).collect(joining(" and ")) + ". Choose one with --scope.");
        } else if (owning.isEmpty()) {
            throw new GyreException(searched.stream()
                    .filter(each -> files.read(each).containsKey(name))
                    .findFirst()
                    .map(each -> name + " is defined in " + files.claudeFile(each)
                            + ", which Gyre never changes. Remove it there.")
                    .orElse("There is no MCP server named " + name + "."));
        }
        files.remove(name, owning.getFirst());
        print("Removed " + name + " from " + files.ownFile(owning.getFirst()) + ".");
    }

    /** An entry that is wrong only for want of a variable is saved, since that may be set when it is used. */
    private void save(String name, ObjectNode entry, Scope scope) {
        Workspace workspace = Workspaces.of(invocation);
        Definition server = Entry.read(name, entry, scope, workspace.environment());
        if (server.address() instanceof Address.Unusable(String reason)
                && server.warnings().isEmpty()) {
            throw new GyreException(reason);
        }
        ConfigFiles files = new ConfigFiles(workspace);
        files.add(name, entry, scope);
        server.warnings().forEach(invocation::warn);
        print("Added " + name + " to " + files.ownFile(scope) + "."
                + (scope == Scope.PROJECT ? " It runs only where the project is trusted." : ""));
    }

    /** Takes the servers from the strongest to the weakest. */
    private static Optional<String> whyUnused(Definition server, Settings settings, Set<String> inUse) {
        if (server.scope() == Scope.PROJECT && ConfigFiles.isBlocked(server.name(), settings.merged())) {
            return Optional.of("blocked by disabledMcpjsonServers");
        } else if (server.scope() == Scope.PROJECT && !settings.projectTrusted()) {
            return Optional.of("the project is not trusted");
        } else if (!inUse.add(server.name())) {
            return Optional.of("overridden");
        }
        return server.address() instanceof Address.Unusable(String reason) ? Optional.of(reason) : Optional.empty();
    }

    private static String target(JsonNode entry) {
        return Stream.concat(
                        Stream.of(entry.path("url"), entry.path("command")),
                        entry.path("args").valueStream())
                .map(part -> part.asString(""))
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }

    private static void putPairs(ObjectNode entry, String field, @Nullable List<String> pairs, char separator) {
        for (String pair : requireNonNullElse(pairs, List.<String>of())) {
            int at = pair.indexOf(separator);
            if (at <= 0) {
                throw new GyreException("Write each of " + field + " as NAME" + separator + "VALUE.");
            }
            String value = pair.substring(at + 1);
            entry.withObjectProperty(field)
                    .put(pair.substring(0, at).strip(), separator == ':' ? value.strip() : value);
        }
    }

    private static Scope scopeNamed(String word) {
        return SCOPES.stream()
                .filter(scope -> scope.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new GyreException("Unknown scope '" + word + "'. Use local, project or user."));
    }

    private void print(String line) {
        invocation.out().println(ControlCharacters.shown(line));
    }
}
