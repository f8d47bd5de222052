package dev.gyre.internal.model.openai;

import dev.gyre.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Joins the streamed fragments of OpenRouter's {@code reasoning_details} into the entries that it wants back. */
final class ReasoningDetails {
    private record Entry(ObjectNode fields, String textField, StringBuilder text) {}

    private final List<Entry> entries = new ArrayList<>();

    void add(JsonNode fragment) {
        String textField = switch (fragment.path("type").asString("")) {
            case "reasoning.text" -> "text";
            case "reasoning.summary" -> "summary";
            default -> "";
        };
        if (textField.isEmpty() || !continuesLast(fragment)) {
            entries.add(new Entry(Json.object(), textField, new StringBuilder()));
        }
        Entry entry = entries.getLast();
        entry.text().append(fragment.path(textField).asString(""));
        fragment.forEachEntry((name, value) -> {
            if (!value.isNull()) {
                entry.fields().set(name, value);
            }
        });
    }

    private boolean continuesLast(JsonNode fragment) {
        return !entries.isEmpty()
                && Stream.of("type", "index")
                        .allMatch(
                                field -> entries.getLast().fields().path(field).equals(fragment.path(field)));
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    ArrayNode json() {
        return Json.array(
                entries,
                entry -> entry.textField().isEmpty()
                        ? entry.fields()
                        : entry.fields().put(entry.textField(), entry.text().toString()));
    }
}
