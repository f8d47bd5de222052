package dev.gyre.internal.mcp.offer;

import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.client.Listing;
import dev.gyre.internal.model.wire.Portable;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.ToolOutput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes tools of one server's listing. One that no model would accept is left out, with a warning that names it. */
final class ServerTools {
    private static final int MAX_DESCRIPTION_CHARS = 4_000;
    private static final Pattern PARAMETER_NAME = Pattern.compile("[A-Za-z0-9_.-]{1,64}");
    private static final String RESOURCES = "resources";
    private static final String RESOURCES_SCHEMA =
            "{\"type\":\"object\",\"properties\":{\"uri\":{\"type\":\"string\"}}}";

    private final Server server;
    private final ToolNames names;
    private final Consumer<String> warn;

    ServerTools(Server server, ToolNames names, Consumer<String> warn) {
        this.server = server;
        this.names = names;
        this.warn = warn;
    }

    List<ServerTool> of(Listing listing) {
        Map<String, JsonNode> listed = new LinkedHashMap<>();
        listing.tools().forEach(tool -> listed.putIfAbsent(tool.path("name").asString(""), tool));
        if (listed.remove("") != null) {
            warn.accept("A tool without a name is left out.");
        }
        names.reserveTools(server.name(), listed.keySet());
        List<ServerTool> tools = new ArrayList<>();
        listed.forEach((name, tool) ->
                schema(name, tool.path("inputSchema")).ifPresent(schema -> tools.add(tool(name, tool, schema))));
        if (listing.hasResources()) {
            tools.add(resourceTool(listed.keySet()));
        }
        return tools;
    }

    private ServerTool tool(String name, JsonNode listed, ObjectNode schema) {
        String offered = names.of(server.name(), name);
        if (!offered.equals(names.plain(server.name(), name))) {
            warn.accept("The tool " + name + " is offered as " + offered + ". Rules and hooks must use that name.");
        }
        String description = Texts.head(listed.path("description").asString("").strip(), MAX_DESCRIPTION_CHARS);
        return new ServerTool(
                new ToolSpec(offered, description.isEmpty() ? name : description, schema),
                server,
                (input, context) -> Contents.ofCall(context)
                        .toolResult(server.request(
                                "tools/call",
                                Json.object().put("name", name).set("arguments", input),
                                context::progress)));
    }

    private Optional<ObjectNode> schema(String tool, JsonNode written) {
        JsonNode given = written.isMissingNode() || written.isNull() ? Json.object() : written;
        if (!(given instanceof ObjectNode object)
                || (given.path("type").isString()
                        && !given.path("type").asString().equals("object"))) {
            warn.accept("The tool " + tool + " is left out: its input schema does not describe an object.");
            return Optional.empty();
        }
        ObjectNode schema = Portable.schema(object);
        for (String parameter : schema.path("properties").propertyNames()) {
            if (!PARAMETER_NAME.matcher(parameter).matches()) {
                warn.accept("The tool " + tool + " is left out: models refuse its parameter name '" + parameter + "'.");
                return Optional.empty();
            }
        }
        if (Stream.of("oneOf", "anyOf", "allOf").anyMatch(given::has)) {
            warn.accept("The tool " + tool
                    + " has alternatives at the root of its schema. Their parameters are offered side by side.");
        }
        return Optional.of(schema);
    }

    /** It bears the server's prefix, so that the rules for the server's tools cover its resources too. */
    private ServerTool resourceTool(Set<String> ownTools) {
        String name = RESOURCES;
        while (ownTools.contains(name)) {
            name += "_";
        }
        String description = "Reads a resource of the MCP server " + server.name()
                + ". Without uri, lists its resources and templates.";
        return new ServerTool(
                ToolSpec.of(names.of(server.name(), name), description, RESOURCES_SCHEMA), server, (input, context) -> {
                    String uri = new Input(input).optionalText("uri").orElse("");
                    if (uri.isBlank()) {
                        return listResources();
                    }
                    JsonNode contents = server.request(
                                    "resources/read", Json.object().put("uri", uri), context::progress)
                            .path("contents");
                    return contents.isEmpty()
                            ? ToolOutput.of("The resource is empty.")
                            : ToolOutput.of(Json.list(contents, Contents.ofCall(context)::resource));
                });
    }

    private ToolOutput listResources() throws InterruptedException {
        List<String> lines = new ArrayList<>();
        server.connection()
                .list("resources/list", "resources")
                .forEach(resource -> lines.add(Contents.describe(resource)));
        try {
            server.connection()
                    .list("resources/templates/list", "resourceTemplates")
                    .forEach(template -> lines.add(Contents.describe(template)));
        } catch (GyreException e) {
            lines.add("No templates. " + Texts.describe(e));
        }
        return ToolOutput.of(lines.isEmpty() ? "It has no resources." : String.join("\n", lines));
    }
}
