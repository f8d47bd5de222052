package dev.gyre.internal.engine;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.Models;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.internal.support.Texts;
import dev.gyre.model.Effort;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.Thinking;
import dev.gyre.tool.Tool;
import dev.gyre.workspace.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The settings that the engine itself reads, with their defaults. A value of the wrong kind is refused by name. */
record EngineSettings(JsonNode json) {
    private static final int DEFAULT_MAX_TOKENS = 32_000;
    private static final int DEFAULT_MAX_RETRIES = 10;
    private static final int DEFAULT_IDLE_MILLIS = 300_000;
    private static final int MIN_RESULT_SIZE = 500;
    private static final int MIN_TASK_BUDGET = 20_000;

    /** Returns the model to use when the caller names none. */
    String model(Workspace workspace) {
        return workspace.variable("ANTHROPIC_MODEL").or(() -> text("model")).orElse(Models.DEFAULT_MODEL);
    }

    Optional<String> fallbackModel() {
        JsonNode value = json.path("fallbackModel");
        return value.isArray() ? value.valueStream().findFirst().map(JsonNode::asString) : text("fallbackModel");
    }

    int maxTokens() {
        return number(json.path("maxTokens"), "maxTokens", 1).orElse(DEFAULT_MAX_TOKENS);
    }

    int maxRetries() {
        return number(json.path("maxRetries"), "maxRetries", 0).orElse(DEFAULT_MAX_RETRIES);
    }

    boolean eagerFlush() {
        return flag("eagerFlush", false);
    }

    ModelOptions modelOptions(Thinking thinking, boolean webSearch) {
        return new ModelOptions(
                thinking,
                text("effortLevel")
                        .map(word -> Names.parse(Effort.class, word, "effort"))
                        .orElse(null),
                flag("streaming", true),
                caching(),
                Duration.ofMillis(
                        number(json.path("idleTimeoutMs"), "idleTimeoutMs", 1).orElse(DEFAULT_IDLE_MILLIS)),
                texts("betas"),
                number(json.path("taskBudget"), "taskBudget", MIN_TASK_BUDGET)
                        .map(total -> new ModelOptions.TaskBudget(total, null))
                        .orElse(null),
                flag("fastMode", false),
                text("advisorModel").orElse(null),
                webSearch);
    }

    /** The setting is one number for all tools, or an object with a number for each tool that it names. */
    int resultLimit(Tool tool) {
        JsonNode limit = json.path("maxResultSizeChars");
        return number(limit.isObject() ? limit.path(tool.spec().name()) : limit, "maxResultSizeChars", MIN_RESULT_SIZE)
                .orElseGet(tool::maxResultSizeChars);
    }

    List<String> texts(String key) {
        return Json.list(json.path(key), JsonNode::asString);
    }

    Optional<String> text(String key) {
        return value(json.path(key), key, JsonNode::isString, "text")
                .map(JsonNode::stringValue)
                .filter(text -> !text.isBlank());
    }

    boolean flag(String key, boolean ifAbsent) {
        return value(json.path(key), key, JsonNode::isBoolean, "true or false")
                .map(JsonNode::booleanValue)
                .orElse(ifAbsent);
    }

    private ModelOptions.Caching caching() {
        return switch (text("promptCache").orElse("5m").toLowerCase(Locale.ROOT)) {
            case "5m" -> ModelOptions.Caching.FIVE_MINUTES;
            case "1h" -> ModelOptions.Caching.ONE_HOUR;
            case "off" -> ModelOptions.Caching.OFF;
            default -> throw new GyreException("The setting promptCache must be \"5m\", \"1h\" or \"off\".");
        };
    }

    private static Optional<Integer> number(JsonNode node, String key, int least) {
        return value(
                        node,
                        key,
                        number -> number.isInt() && number.intValue() >= least,
                        "a whole number, at least " + least)
                .map(JsonNode::intValue);
    }

    private static Optional<JsonNode> value(JsonNode node, String key, Predicate<JsonNode> fits, String expected) {
        if (node.isMissingNode() || node.isNull()) {
            return Optional.empty();
        }
        if (!fits.test(node)) {
            throw new GyreException(
                    "The setting " + key + " must be " + expected + ", not " + Texts.brief(node.toString(), 60) + ".");
        }
        return Optional.of(node);
    }
}
