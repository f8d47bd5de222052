package dev.gyre.message;

import dev.gyre.internal.support.Json;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the model is told about a tool.
 *
 * @param deferred whether the model sees the definition only after a tool result has referred to it
 */
public record ToolSpec(String name, String description, ObjectNode inputSchema, boolean deferred) {
    public ToolSpec(String name, String description, ObjectNode inputSchema) {
        this(name, description, inputSchema, false);
    }

    /** Takes the schema as JSON text. */
    public static ToolSpec of(String name, String description, String inputSchema) {
        return new ToolSpec(name, description, (ObjectNode) Json.parse(inputSchema));
    }
}
