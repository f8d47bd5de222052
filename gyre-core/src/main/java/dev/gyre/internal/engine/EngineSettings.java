package dev.gyre.internal.engine;

import dev.gyre.internal.settings.Setting;
import dev.gyre.internal.support.Names;
import dev.gyre.model.Effort;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.Thinking;
import dev.gyre.tool.Tool;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The settings that the engine itself reads, with their defaults. */
record EngineSettings(JsonNode json) {
    private static final int DEFAULT_MAX_TOKENS = 32_000;
    private static final int DEFAULT_MAX_RETRIES = 10;
    private static final int DEFAULT_IDLE_MILLIS = 300_000;
    private static final int MIN_RESULT_SIZE = 500;
    private static final int MIN_TASK_BUDGET = 20_000;

    /** The setting is a name, or a list of which the first counts. */
    Optional<String> fallbackModel() {
        Setting setting = get("fallbackModel");
        return setting.value().isArray() ? setting.texts().stream().findFirst() : setting.text();
    }

    int maxTokens() {
        return get("maxTokens").wholeNumber(1).orElse(DEFAULT_MAX_TOKENS);
    }

    int maxRetries() {
        return get("maxRetries").wholeNumber(0).orElse(DEFAULT_MAX_RETRIES);
    }

    boolean eagerFlush() {
        return get("eagerFlush").flag(false);
    }

    List<String> instructionExcludes() {
        return get("claudeMdExcludes").texts();
    }

    ModelOptions modelOptions(Thinking thinking, boolean webSearch) {
        return new ModelOptions(
                thinking,
                get("effortLevel")
                        .text()
                        .map(word -> Names.parse(Effort.class, word, "effort"))
                        .orElse(null),
                get("streaming").flag(true),
                caching(),
                Duration.ofMillis(get("idleTimeoutMs").wholeNumber(1).orElse(DEFAULT_IDLE_MILLIS)),
                get("betas").texts(),
                get("taskBudget")
                        .wholeNumber(MIN_TASK_BUDGET)
                        .map(total -> new ModelOptions.TaskBudget(total, null))
                        .orElse(null),
                get("fastMode").flag(false),
                get("advisorModel").text().orElse(null),
                webSearch);
    }

    /** The setting is one number for all tools, or an object with a number for each tool that it names. */
    int resultLimit(Tool tool) {
        Setting limits = get("maxResultSizeChars");
        Setting limit = limits.value().isObject() ? limits.get(tool.spec().name()) : limits;
        return limit.wholeNumber(MIN_RESULT_SIZE).orElseGet(tool::maxResultSizeChars);
    }

    private ModelOptions.Caching caching() {
        Setting setting = get("promptCache");
        return switch (setting.text().orElse("5m").toLowerCase(Locale.ROOT)) {
            case "5m" -> ModelOptions.Caching.FIVE_MINUTES;
            case "1h" -> ModelOptions.Caching.ONE_HOUR;
            case "off" -> ModelOptions.Caching.OFF;
            default -> throw setting.invalid("\"5m\", \"1h\" or \"off\"");
        };
    }

    private Setting get(String name) {
        return Setting.of(json, name);
    }
}
