package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;
import static dev.gyre.testkit.BrokenRule.requireKnownFields;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The Messages API's rules for tool definitions and strict schemas, applied to one request. */
final class ToolRules {
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_-]{1,128}");
    private static final Set<String> FIELDS = Set.of(
            "type",
            "name",
            "description",
            "input_schema",
            "strict",
            "defer_loading",
            "eager_input_streaming",
            "input_examples",
            "cache_control");
    private static final List<String> COMBINATORS = List.of("oneOf", "allOf", "anyOf");
    private static final List<String> BOUNDS = List.of(
            "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength");
    private static final int MAX_DEFERRED = 10_000;
    private static final int MAX_STRICT_TOOLS = 20;
    private static final int MAX_OPTIONAL_PARAMETERS = 24;
    private static final int MAX_UNIONS = 16;
    private static final int MIN_ADVISOR_OUTPUT = 1_024;

    private final MessagesRequest request;
    private int strictTools;
    private int optionalParameters;
    private int unions;

    ToolRules(MessagesRequest request) {
        this.request = request;
    }

    void check() {
        List<JsonNode> tools = request.tools();
        for (int i = 0; i < tools.size(); i++) {
            checkTool(tools.get(i), "tools." + i);
        }
        require(new HashSet<>(request.toolNames()).size() == tools.size(), "tools", "Tool names must be unique.");
        int deferred = tools.size() - request.loadedTools().size();
        require(deferred == 0 || deferred < tools.size(), "tools", "At least one tool must have defer_loading=false.");
        require(deferred <= MAX_DEFERRED, "tools", "too many deferred tools");
        JsonNode format = request.body().path("output_config").path("format").path("schema");
        checkStrict(format, format, "output_config.format.schema", Set.of());
        require(strictTools <= MAX_STRICT_TOOLS, "tools", "too many strict tools");
        require(
                optionalParameters <= MAX_OPTIONAL_PARAMETERS,
                "tools",
                "strict schemas have too many optional parameters");
        require(unions <= MAX_UNIONS, "tools", "strict schemas have too many parameters with union types");
    }

    private void checkTool(JsonNode tool, String path) {
        require(
                NAME.matcher(Wire.text(tool, "name")).matches(),
                path + ".name",
                "String should match pattern '^[a-zA-Z0-9_-]{1,128}$'");
        require(
                !MessagesRequest.isDeferred(tool) || !tool.has("cache_control"),
                path,
                "a deferred tool cannot have cache_control");
        String type = Wire.type(tool);
        if (type.startsWith("advisor_")) {
            request.requireBeta(true, path, "advisor-tool-2026-03-01");
            require(tool.has("model"), path + ".model", "Field required");
            require(
                    tool.path("max_tokens").asInt(MIN_ADVISOR_OUTPUT) >= MIN_ADVISOR_OUTPUT,
                    path + ".max_tokens",
                    "must be at least 1024");
        }
        if (!type.isEmpty() && !type.equals("custom")) {
            return; // a tool that the API defines itself
        }
        requireKnownFields(tool, path, FIELDS);
        JsonNode schema = tool.path("input_schema");
        require(Wire.type(schema).equals("object"), path + ".input_schema.type", "Input should be 'object'");
        require(
                COMBINATORS.stream().noneMatch(schema::has),
                path,
                "input_schema does not support oneOf, allOf, or anyOf at the top level");
        if (tool.path("strict").asBoolean(false)) {
            strictTools++;
            checkStrict(schema, schema, path + ".input_schema", Set.of());
        }
    }

    private void checkStrict(JsonNode schema, JsonNode root, String path, Set<String> openReferences) {
        if (!schema.isObject()) {
            return;
        }
        if (schema.has("$ref")) {
            String reference = Wire.text(schema, "$ref");
            require(reference.equals("#") || reference.startsWith("#/"), path, "external $ref is not supported");
            Set<String> open = new HashSet<>(openReferences);
            require(open.add(reference), path, "recursive schemas are not supported");
            checkStrict(root.at(reference.substring(1)), root, path, open);
        }
        require(BOUNDS.stream().noneMatch(schema::has), path, "bounds on numbers and string lengths are not supported");
        require(
                !schema.has("nullable") || request.model().version() < 56,
                path,
                "the keyword 'nullable' is not supported");
        if (Wire.type(schema).equals("object") || schema.has("properties")) {
            require(
                    !schema.path("additionalProperties").asBoolean(true),
                    path,
                    "'additionalProperties' must be explicitly set to false");
            optionalParameters +=
                    schema.path("properties").size() - schema.path("required").size();
        }
        if (schema.has("anyOf") || schema.path("type").isArray()) {
            unions++;
        }
        checkStrict(schema.path("items"), root, path, openReferences);
        for (String parent : List.of("properties", "oneOf", "allOf", "anyOf")) {
            schema.path(parent).forEach(child -> checkStrict(child, root, path, openReferences));
        }
    }
}
