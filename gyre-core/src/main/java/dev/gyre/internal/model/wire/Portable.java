package dev.gyre.internal.model.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes what one provider or tool wrote acceptable to any provider. The same input always gives the same output. */
public final class Portable {
    /** Stands in for content that only another provider can read, as no message may be empty. */
    public static final String OMITTED = "(omitted)";

    private static final int MAX_ID_LENGTH = 40;
    private static final List<String> COMBINATORS = List.of("allOf", "anyOf", "oneOf");

    private Portable() {}

    /** Returns a call's id if every API takes it, or else one derived from it. */
    public static String callId(String id) {
        boolean fits = !id.isEmpty() && id.length() <= MAX_ID_LENGTH;
        for (int i = 0; fits && i < id.length(); i++) {
            char c = id.charAt(i);
            fits = c == '_' || c == '-' || (c < 128 && Character.isLetterOrDigit(c));
        }
        return fits
                ? id
                : "call_"
                        + UUID.nameUUIDFromBytes(id.getBytes(UTF_8)).toString().replace("-", "");
    }

    /**
     * Returns a tool's schema as a plain object. APIs refuse alternatives at the root, so there their properties are
     * offered side by side, and the tool is left to check the combination.
     */
    public static ObjectNode schema(ObjectNode schema) {
        ObjectNode plain = Json.object().setAll(schema).put("type", "object").remove(COMBINATORS);
        ObjectNode properties = Json.object();
        for (String combinator : COMBINATORS) {
            for (JsonNode alternative : schema.path(combinator)) {
                alternative.path("properties").forEachEntry(properties::putIfAbsent);
            }
        }
        if (schema.get("properties") instanceof ObjectNode own) {
            properties.setAll(own);
        }
        return plain.set("properties", properties);
    }

    /** Says in words what a block of a tool result is, for a model that cannot take the block itself. */
    public static String describe(Block block) {
        return switch (block) {
            case Block.Text text -> text.text();
            case Block.Image image -> "(an image, which this model cannot see)";
            case Block.Document document -> "(a PDF, which this model cannot read)";
            case Block.Native reference
            when reference.json().has("tool_name") ->
                "The tool " + reference.json().path("tool_name").asString("") + " is available.";
            default -> OMITTED;
        };
    }
}
