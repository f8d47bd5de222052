package dev.gyre.internal.mcp.config;

import dev.gyre.error.GyreException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** How a server is reached. Environments and headers hold secrets, so none of these prints them. */
public sealed interface Address {

    /** A program that speaks on its standard streams. */
    record Program(List<String> command, Map<String, String> environment) implements Address {
        public Program {
            command = List.copyOf(command);
            environment = Map.copyOf(environment);
            if (command.isEmpty() || command.getFirst().isBlank()) {
                throw new GyreException("The command is empty.");
            }
        }

        @Override
        public String toString() {
            return "Program[" + command.getFirst() + "]";
        }
    }

    /**
     * A web address.
     *
     * @param sse whether it uses the transport that came before streamable HTTP
     */
    record Web(URI url, Map<String, String> headers, boolean sse) implements Address {
        public Web {
            headers = Map.copyOf(headers);
            if (!"http".equalsIgnoreCase(url.getScheme()) && !"https".equalsIgnoreCase(url.getScheme())) {
                throw new GyreException("The url must start with http:// or https://.");
            } else if (url.getHost() == null) {
                throw new GyreException("The url needs a host name of letters, digits, hyphens and dots.");
            }
            headers.forEach((name, value) -> {
                if (value.chars().anyMatch(c -> (c < ' ' && c != '\t') || c > '~')) {
                    throw new GyreException("The header " + name + " may hold only printable ASCII.");
                }
            });
        }

        @Override
        public String toString() {
            return "Web[" + url.getHost() + "]";
        }
    }

    /** A function of the host, which takes a JSON-RPC message and returns the response to it. */
    record Hosted(Function<JsonNode, JsonNode> exchange) implements Address {}

    /** An entry that cannot be used. It is kept, so that it shows among the servers as failed. */
    record Unusable(String reason) implements Address {}
}
