package dev.gyre.cli.terminal.question;

import dev.gyre.cli.terminal.dialog.Choice;
import dev.gyre.cli.terminal.dialog.Option;
import dev.gyre.cli.terminal.dialog.TextEntry;
import dev.gyre.cli.terminal.ui.Ui;
import dev.gyre.internal.support.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** One field of a server's form, as its JSON Schema describes it. */
record FormField(String name, JsonNode schema, boolean required) {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final String KEYS = "123456789abcdefghijklmnopqrstuvwxyz";

    /** Returns the value, a missing node if the user skips the field, or nothing if they cancel. */
    Optional<JsonNode> ask(Ui ui) throws InterruptedException {
        List<Option<Optional<JsonNode>>> options = options();
        if (options.isEmpty()) {
            return ui.offer(new TextEntry(label(), schema.path("default").asString(""), this::objection))
                    .map(this::parse);
        }
        if (!required) {
            options.add(Option.of("-", "Skip", Optional.of(JSON.missingNode())));
        }
        Choice<Optional<JsonNode>> choice = new Choice<>(label(), options, Optional.empty());
        return ui.offer(type().equals("array") ? choice.several(FormField::toArray) : choice);
    }

    private static Optional<JsonNode> toArray(List<Optional<JsonNode>> values) {
        return Optional.of(Json.array()
                .addAll(values.stream()
                        .flatMap(Optional::stream)
                        .filter(value -> !value.isMissingNode())
                        .toList()));
    }

    private List<Option<Optional<JsonNode>>> options() {
        List<Option<Optional<JsonNode>>> options = new ArrayList<>();
        if (type().equals("boolean")) {
            options.add(Option.of("y", "Yes", Optional.of(JSON.booleanNode(true))));
            options.add(Option.of("n", "No", Optional.of(JSON.booleanNode(false))));
        }
        JsonNode listed = type().equals("array") ? schema.path("items") : schema;
        for (JsonNode entry : Stream.of("enum", "oneOf", "anyOf")
                .flatMap(key -> listed.path(key).valueStream())
                .toList()) {
            JsonNode value = entry.isObject() ? entry.path("const") : entry;
            String key = options.size() < KEYS.length() ? String.valueOf(KEYS.charAt(options.size())) : "·";
            options.add(Option.of(key, entry.path("title").asString(value.asString("")), Optional.of(value)));
        }
        return options;
    }

    private String label() {
        String description = schema.path("description").asString("");
        return schema.path("title").asString(name)
                + (description.isEmpty() ? "" : " (" + description + ")")
                + (required ? "" : ", optional");
    }

    private String objection(String text) {
        if (text.isBlank()) {
            return required ? "This field is required." : "";
        }
        try {
            return isNumeric()
                    ? outside(parse(text).asDouble(), "minimum", "maximum", "")
                    : outside(text.codePointCount(0, text.length()), "minLength", "maxLength", " characters");
        } catch (NumberFormatException e) {
            return type().equals("integer") ? "Enter a whole number." : "Enter a number.";
        }
    }

    private String outside(double amount, String least, String most, String unit) {
        if (amount < schema.path(least).asDouble(amount)) {
            return "The least is " + schema.path(least) + unit + ".";
        }
        return amount > schema.path(most).asDouble(amount) ? "The most is " + schema.path(most) + unit + "." : "";
    }

    private JsonNode parse(String text) {
        if (text.isBlank()) {
            return JSON.missingNode();
        } else if (!isNumeric()) {
            return JSON.stringNode(text);
        }
        return type().equals("integer")
                ? JSON.numberNode(Long.parseLong(text.strip()))
                : JSON.numberNode(new BigDecimal(text.strip()).doubleValue());
    }

    private boolean isNumeric() {
        return type().equals("integer") || type().equals("number");
    }

    private String type() {
        return schema.path("type").asString("");
    }
}
