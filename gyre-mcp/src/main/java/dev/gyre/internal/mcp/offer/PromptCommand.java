package dev.gyre.internal.mcp.offer;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.extension.Command;
import dev.gyre.internal.skill.Words;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A server's prompt as a slash command. Its arguments are taken in order, and the last gets all words that are left. */
record PromptCommand(String name, Server server, JsonNode prompt) {

    Command command() {
        return new Command(
                name, Texts.brief(prompt.path("description").asString(""), 200), hint(), false, this::expand);
    }

    private String hint() {
        return prompt.path("arguments")
                .valueStream()
                .map(parameter -> (isRequired(parameter) ? "<%s>" : "[%s]")
                        .formatted(parameter.path("name").asString("")))
                .collect(joining(" "));
    }

    private Command.Outcome expand(String arguments) {
        try {
            ObjectNode params = Json.object()
                    .put("name", prompt.path("name").asString(""))
                    .set("arguments", bind(Words.split(arguments)));
            JsonNode messages =
                    server.request("prompts/get", params, progress -> {}).path("messages");
            return new Command.Expansion(
                    Json.list(messages, message -> Contents.ofPrompt().block(message.path("content"))),
                    null,
                    List.of(),
                    List.of());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GyreException("/" + name + " was interrupted.", e);
        }
    }

    private ObjectNode bind(List<String> words) {
        JsonNode parameters = prompt.path("arguments");
        if (parameters.isEmpty() && !words.isEmpty()) {
            throw new GyreException("/" + name + " takes no arguments.");
        }
        ObjectNode values = Json.object();
        for (int i = 0; i < parameters.size(); i++) {
            if (i < words.size()) {
                int end = i == parameters.size() - 1 ? words.size() : i + 1;
                values.put(parameters.path(i).path("name").asString(""), String.join(" ", words.subList(i, end)));
            } else if (isRequired(parameters.path(i))) {
                throw new GyreException("Usage: /" + name + " " + hint());
            }
        }
        return values;
    }

    private static boolean isRequired(JsonNode parameter) {
        return parameter.path("required").asBoolean(false);
    }
}
