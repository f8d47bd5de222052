package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;
import static dev.gyre.testkit.BrokenRule.requireKnownFields;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The Messages API's rules for headers and for the fields beside tools and messages. */
record SettingRules(MessagesRequest request, JsonNode body) {
    private static final Set<String> VERSIONS = Set.of("2023-06-01", "2026-10-21");
    private static final Set<String> BETAS = Set.of(
            "advisor-tool-2026-03-01",
            "compact-2026-01-12",
            "compact-2026-09-04",
            "context-management-2025-06-27",
            "fast-mode-2026-02-01",
            "fine-grained-tool-streaming-2025-05-14",
            "inline-tools-2026-09-15",
            "interleaved-thinking-2025-05-14",
            "mid-conversation-output-config-2026-07-01",
            "mid-conversation-system-clear-at-2026-08-21",
            "mid-conversation-tool-changes-2026-07-01",
            "oauth-2025-04-20",
            "task-budgets-2026-03-13",
            "thinking-binding-controls-2026-08-01",
            "thinking-display-titles-2026-12-01",
            "thinking-display-updates-2026-08-18");
    private static final Set<String> COUNT_FIELDS = Set.of(
            "model",
            "messages",
            "system",
            "tools",
            "tool_choice",
            "thinking",
            "output_config",
            "cache_control",
            "context_management");
    private static final Set<String> FIELDS = Stream.concat(
                    COUNT_FIELDS.stream(),
                    Stream.of(
                            "max_tokens",
                            "stream",
                            "stop_sequences",
                            "metadata",
                            "diagnostics",
                            "service_tier",
                            "speed",
                            "inference_geo",
                            "container",
                            "compaction",
                            "temperature",
                            "top_p",
                            "top_k"))
            .collect(Collectors.toUnmodifiableSet());
    private static final int MIN_THINKING_BUDGET = 1_024;
    private static final int MIN_TASK_BUDGET = 20_000;
    private static final int MIN_COMPACTION_TRIGGER = 50_000;

    void check() {
        checkHeaders();
        requireKnownFields(body, "", request.countsTokens() ? COUNT_FIELDS : FIELDS);
        requireKnownFields(body.path("metadata"), "metadata", Set.of("user_id"));
        require(!Wire.text(body, "model").isEmpty(), "model", "Field required");
        if (!request.countsTokens()) {
            checkOutputLimit();
        }
        checkSampling();
        checkThinking();
        checkOutputConfig();
        checkToolChoice();
        checkContextManagement();
    }

    private void checkHeaders() {
        Map<String, String> headers = request.incoming().headers();
        if (headers.getOrDefault("x-api-key", "").isBlank() && !headers.containsKey("authorization")) {
            throw new BrokenRule(401, "authentication_error", "x-api-key header is required");
        }
        require(
                VERSIONS.contains(headers.getOrDefault("anthropic-version", "")),
                "anthropic-version",
                "a valid version is required");
        for (String beta : request.betas()) {
            require(BETAS.contains(beta), "", "Unexpected value(s) `" + beta + "` for the `anthropic-beta` header");
        }
    }

    private void checkOutputLimit() {
        require(body.path("max_tokens").isInt(), "max_tokens", "Field required");
        int limit = body.path("max_tokens").asInt();
        int most = request.model().maxOutput();
        require(limit >= (body.path("stream").asBoolean(false) ? 1 : 0), "max_tokens", "Input is too small");
        require(
                limit <= most,
                "max_tokens",
                limit + " > " + most + ", which is the maximum allowed number of output tokens");
    }

    private void checkSampling() {
        for (String field : List.of("temperature", "top_p", "top_k")) {
            if (body.has(field)) {
                boolean isDefault = !field.equals("top_k") && body.path(field).asDouble(0) == 1;
                require(!request.usesCurrentVersion(), field, "Extra inputs are not permitted");
                require(isDefault || request.model().acceptsSampling(), field, "is not supported for this model");
            }
        }
    }

    private void checkThinking() {
        JsonNode thinking = body.path("thinking");
        if (thinking.isMissingNode()) {
            return;
        }
        String type = Wire.type(thinking);
        require(
                request.model().acceptsThinking(type, Wire.text(body.path("output_config"), "effort")),
                "",
                type.equals("adaptive")
                        ? "adaptive thinking is not supported on this model"
                        : "\"thinking.type." + type + "\" is not supported for this model.");
        requireKnownFields(
                thinking,
                "thinking",
                switch (type) {
                    case "enabled" -> Set.of("type", "display", "block_binding", "budget_tokens");
                    case "disabled" -> Set.of("type");
                    default -> Set.of("type", "display", "block_binding");
                });
        if (type.equals("enabled")) {
            int budget = thinking.path("budget_tokens").asInt(0);
            require(
                    budget >= MIN_THINKING_BUDGET,
                    "thinking.budget_tokens",
                    "Input should be greater than or equal to 1024");
            require(
                    budget < body.path("max_tokens").asInt(Integer.MAX_VALUE),
                    "",
                    "`max_tokens` must be greater than `thinking.budget_tokens`");
        }
        request.requireBeta(
                thinking.has("block_binding"), "thinking.block_binding", "thinking-binding-controls-2026-08-01");
        switch (Wire.text(thinking, "display")) {
            case "", "summarized", "omitted" -> {}
            case "updates" -> request.requireBeta(true, "thinking.display", "thinking-display-updates-2026-08-18");
            case "titles" -> request.requireBeta(true, "thinking.display", "thinking-display-titles-2026-12-01");
            default -> throw new BrokenRule("thinking.display: Input should be 'summarized' or 'omitted'");
        }
    }

    private void checkOutputConfig() {
        JsonNode config = body.path("output_config");
        requireKnownFields(config, "output_config", Set.of("effort", "format", "task_budget"));
        require(
                !config.has("effort") || request.model().acceptsEffort(Wire.text(config, "effort")),
                "output_config.effort",
                "this effort is not supported for this model");
        if (config.has("format")) {
            require(
                    Wire.type(config.path("format")).equals("json_schema"),
                    "output_config.format.type",
                    "Input should be 'json_schema'");
        }
        if (config.has("task_budget")) {
            request.requireBeta(true, "output_config.task_budget", "task-budgets-2026-03-13");
            JsonNode budget = config.path("task_budget");
            requireKnownFields(budget, "output_config.task_budget", Set.of("type", "total", "remaining"));
            require(
                    Wire.type(budget).equals("tokens") && budget.path("total").asLong(0) >= MIN_TASK_BUDGET,
                    "output_config.task_budget",
                    "must be at least 20000 tokens");
        }
    }

    private void checkToolChoice() {
        JsonNode choice = body.path("tool_choice");
        String type = Wire.type(choice);
        if (choice.isMissingNode() || type.equals("auto") || type.equals("none")) {
            return;
        }
        require(
                type.equals("any") || type.equals("tool"),
                "tool_choice.type",
                "Input should be 'auto', 'none', 'any' or 'tool'");
        require(
                request.model().acceptsForcedTool(),
                "tool_choice",
                "type \"tool\" and \"any\" are not supported for this model.");
        require(
                !Wire.type(body.path("thinking")).equals("enabled"),
                "",
                "Thinking may not be enabled when tool_choice forces tool use.");
        require(
                type.equals("any") || request.toolNames().contains(Wire.text(choice, "name")),
                "tool_choice.name",
                "no such tool in `tools`");
    }

    private void checkContextManagement() {
        request.requireBeta(body.has("compaction"), "compaction", "compact-2026-09-04");
        request.requireBeta(
                body.has("context_management"),
                "context_management",
                "context-management-2025-06-27",
                "compact-2026-01-12");
        require(
                !body.has("compaction") || !body.has("context_management"),
                "compaction",
                "cannot be used with context_management");
        int index = 0;
        for (JsonNode edit : body.path("context_management").path("edits")) {
            String path = "context_management.edits." + index;
            String type = Wire.type(edit);
            request.requireBeta(
                    true, path, type.startsWith("compact_") ? "compact-2026-01-12" : "context-management-2025-06-27");
            switch (type) {
                case "clear_thinking_20251015" ->
                    require(index == 0, path, "clear_thinking_20251015 must be the first edit");
                case "compact_20260112" ->
                    require(
                            edit.path("trigger").path("value").asLong(MIN_COMPACTION_TRIGGER) >= MIN_COMPACTION_TRIGGER,
                            path,
                            "trigger must be at least 50000");
                default -> require(type.equals("clear_tool_uses_20250919"), path, "unknown edit type");
            }
            index++;
        }
    }
}
