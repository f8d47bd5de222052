package dev.gyre.mcp;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.extension.Command;
import java.util.List;

/** Carries out {@code /mcp}. */
record StatusCommand(McpServers servers) implements Command.Handler {
    static final String HINT = "[reconnect|enable|disable NAME]";

    @Override
    public Command.Outcome run(String arguments) {
        String[] words = arguments.strip().split("\\s+", 2);
        String name = words.length == 2 ? words[1] : "";
        List<McpStatus> shown = switch (name.isEmpty() && !words[0].isEmpty() ? "help" : words[0]) {
            case "" -> servers.status();
            case "reconnect" -> List.of(servers.reconnect(name));
            case "enable" -> List.of(servers.toggle(name, true));
            case "disable" -> List.of(servers.toggle(name, false));
            default -> throw new GyreException("Usage: /mcp " + HINT);
        };
        return new Command.Output(
                shown.isEmpty()
                        ? "No MCP servers are configured. `gyre mcp add` adds one."
                        : shown.stream().map(StatusCommand::line).collect(joining("\n")));
    }

    private static String line(McpStatus server) {
        String detail = server.state() == McpStatus.State.CONNECTED
                ? "Tools: " + server.tools().size() + "."
                : server.error();
        return (server.name() + " (" + server.scope() + "): " + server.state().word() + ". " + detail).strip();
    }
}
