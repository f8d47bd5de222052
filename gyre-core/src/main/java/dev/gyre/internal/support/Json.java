package dev.gyre.internal.support;

import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** JSON trees to and from text. Malformed input throws Jackson's unchecked {@code JacksonException}. */
public final class Json {
    /** Above the 32 MB that a model request may hold, so that no legal image or document is refused here. */
    private static final int MAX_STRING_LENGTH = 64 * 1024 * 1024;

    static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(MAX_STRING_LENGTH)
                    .build())
            .build();

    private static final JsonFactory WITHOUT_DUPLICATES = FACTORY.rebuild()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static <T> ArrayNode array(Iterable<T> items, Function<? super T, ? extends JsonNode> toJson) {
        ArrayNode array = array();
        items.forEach(item -> array.add(toJson.apply(item)));
        return array;
    }

    public static ArrayNode strings(Iterable<String> items) {
        return array(items, JsonNodeFactory.instance::stringNode);
    }

    /** Converts each element of an array. A missing node gives an empty list. */
    public static <T> List<T> list(JsonNode array, Function<JsonNode, T> fromJson) {
        List<T> items = new ArrayList<>(array.size());
        array.forEach(element -> items.add(fromJson.apply(element)));
        return Collections.unmodifiableList(items);
    }

    /** Returns the text of a field, or null if it is absent or not text. */
    public static @Nullable String text(JsonNode object, String field) {
        JsonNode value = object.path(field);
        return value.isString() ? value.stringValue() : null;
    }

    public static JsonNode parse(String json) {
        return Trees.read(parser(json));
    }

    public static JsonNode parse(byte[] json) {
        return parse(json, 0, json.length);
    }

    public static JsonNode parse(byte[] json, int offset, int length) {
        return Trees.read(parser(json, offset, length));
    }

    /** Parses text in which a repeated key counts as malformed. */
    public static JsonNode parseWithoutDuplicates(String json) {
        return Trees.read(WITHOUT_DUPLICATES.createParser(ObjectReadContext.empty(), json));
    }

    /** Returns a parser that is given its input piece by piece, through a {@code ByteArrayFeeder}. */
    public static JsonParser fedParser() {
        return FACTORY.createNonBlockingByteArrayParser(ObjectReadContext.empty());
    }

    public static JsonParser parser(String json) {
        return FACTORY.createParser(ObjectReadContext.empty(), json);
    }

    private static JsonParser parser(byte[] json, int offset, int length) {
        return FACTORY.createParser(ObjectReadContext.empty(), json, offset, length);
    }

    public static byte[] bytes(JsonNode json) {
        return bytes(json, UnaryOperator.identity());
    }

    /** Encodes a value for a reader that refuses lone surrogates: each becomes U+FFFD. */
    public static byte[] wellFormedBytes(JsonNode json) {
        return bytes(json, Texts::wellFormed);
    }

    public static String write(JsonNode json) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            Trees.write(json, out, UnaryOperator.identity());
        }
        return text.toString();
    }

    private static byte[] bytes(JsonNode json, UnaryOperator<String> text) {
        // The generator has a buffer of its own, so most values arrive in one write.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
            Trees.write(json, out, text);
        }
        return bytes.toByteArray();
    }
}
