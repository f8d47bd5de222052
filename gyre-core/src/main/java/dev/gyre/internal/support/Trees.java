package dev.gyre.internal.support;

import java.util.Map;
import java.util.function.UnaryOperator;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Moves JSON trees through Jackson's streaming parser and generator. A mapper does the same, but setting one up takes a
 * sixth of a short run, and each use of it costs more in a cold JVM.
 */
final class Trees {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private Trees() {}

    /** Reads the one value that the input holds, or a missing node if it holds none. The parser limits the depth. */
    static JsonNode read(JsonParser parser) {
        try (parser) {
            JsonNode value = parser.nextToken() == null ? NODES.missingNode() : current(parser);
            if (parser.nextToken() != null) {
                throw new StreamReadException(parser, "More follows the end of the JSON value");
            }
            return value;
        }
    }

    /** Writes each name and string as {@code text} gives it. */
    static void write(JsonNode node, JsonGenerator out, UnaryOperator<String> text) {
        switch (node.getNodeType()) {
            case OBJECT -> {
                out.writeStartObject();
                for (Map.Entry<String, JsonNode> field : node.properties()) {
                    write(field.getValue(), out.writeName(text.apply(field.getKey())), text);
                }
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                for (JsonNode element : node) {
                    write(element, out, text);
                }
                out.writeEndArray();
            }
            case STRING -> out.writeString(text.apply(node.stringValue()));
            case NUMBER -> {
                if (node.isFloatingPointNumber() && !node.isBigDecimal()) {
                    out.writeNumber(node.doubleValue());
                } else {
                    out.writeNumber(node.asString());
                }
            }
            case BOOLEAN -> out.writeBoolean(node.booleanValue());
            case NULL, MISSING -> out.writeNull();
            case BINARY, POJO -> out.writeRawValue(node.toString());
        }
    }

    private static JsonNode current(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = NODES.objectNode();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    parser.nextToken();
                    object.set(name, current(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(current(parser));
                }
                yield array;
            }
            case VALUE_STRING -> NODES.stringNode(parser.getString());
            case VALUE_NUMBER_INT ->
                switch (parser.getNumberType()) {
                    case INT -> NODES.numberNode(parser.getIntValue());
                    case LONG -> NODES.numberNode(parser.getLongValue());
                    default -> NODES.numberNode(parser.getBigIntegerValue());
                };
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }
}
