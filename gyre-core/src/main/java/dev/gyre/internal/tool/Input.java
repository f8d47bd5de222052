package dev.gyre.internal.tool;

import dev.gyre.internal.support.Json;
import dev.gyre.tool.ToolException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * Reads a built-in tool's input straight from the tree, which spares a cold JVM the cost of binding a record. A field
 * that is missing or of the wrong type gives a {@link ToolException} that names it. A null counts as absent.
 */
public record Input(JsonNode json) {
    public String text(String field) {
        return optionalText(field).orElseThrow(() -> invalid(field, "is required"));
    }

    public Optional<String> optionalText(String field) {
        return value(field, JsonNode::isString, "must be a string").map(JsonNode::stringValue);
    }

    /** Returns a whole number that is not negative. */
    public long count(String field, long ifAbsent) {
        return value(
                        field,
                        node -> node.canConvertToExactIntegral() && node.canConvertToLong() && node.longValue() >= 0,
                        "must be a whole number, 0 or more")
                .map(JsonNode::longValue)
                .orElse(ifAbsent);
    }

    public boolean flag(String field, boolean ifAbsent) {
        return value(field, JsonNode::isBoolean, "must be true or false")
                .map(JsonNode::booleanValue)
                .orElse(ifAbsent);
    }

    public List<Input> list(String field) {
        return Json.list(
                value(field, JsonNode::isArray, "must be an array").orElseThrow(() -> invalid(field, "is required")),
                Input::new);
    }

    public static ToolException invalid(String field, String problem) {
        return new ToolException("Invalid input: `" + field + "` " + problem + ".");
    }

    private Optional<JsonNode> value(String field, Predicate<JsonNode> fits, String problem) {
        JsonNode value = json.get(field);
        if (value == null || value.isNull()) {
            return Optional.empty();
        }
        if (!fits.test(value)) {
            throw invalid(field, problem);
        }
        return Optional.of(value);
    }
}
