package dev.gyre.testkit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** What every dialect needs to read and write JSON. */
final class Wire {
    static final int MAX_BODY_BYTES = 32 * 1024 * 1024;
    private static final StreamReadConstraints LIMITS =
            StreamReadConstraints.builder().maxStringLength(MAX_BODY_BYTES).build();

    /** Writes values as a model would: a path as plain text, and a record without its absent components. */
    static final JsonMapper MAPPER = JsonMapper.builder(
                    JsonFactory.builder().streamReadConstraints(LIMITS).build())
            .addModule(new SimpleModule().addSerializer(Path.class, ToStringSerializer.instance))
            .changeDefaultPropertyInclusion(usual -> usual.withValueInclusion(JsonInclude.Include.NON_ABSENT))
            .build();

    private static final int CHARS_PER_TOKEN = 4;

    private Wire() {}

    /** Builds an object from names and values in turn. */
    static ObjectNode object(@Nullable Object... namesAndValues) {
        if (namesAndValues.length % 2 != 0) {
            throw new IllegalArgumentException("Each name needs a value: " + Arrays.toString(namesAndValues));
        }
        ObjectNode object = MAPPER.createObjectNode();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            String name = String.valueOf(namesAndValues[i]);
            switch (namesAndValues[i + 1]) {
                case null -> object.putNull(name);
                case String text -> object.put(name, text);
                case Integer number -> object.put(name, number);
                case Long number -> object.put(name, number);
                case JsonNode node -> object.set(name, node);
                case Object other -> object.set(name, MAPPER.valueToTree(other));
            }
        }
        return object;
    }

    static ObjectNode typed(String type) {
        return object("type", type);
    }

    static ArrayNode array(JsonNode... items) {
        return MAPPER.createArrayNode().addAll(List.of(items));
    }

    /** Returns a field's text, or "" if it is absent or not text. */
    static String text(JsonNode object, String field) {
        return object.path(field).stringValueOpt().orElse("");
    }

    static String type(JsonNode object) {
        return text(object, "type");
    }

    static String json(JsonNode node) {
        return MAPPER.writeValueAsString(node);
    }

    /** Returns content as blocks, whether it was given so or as a string. */
    static List<JsonNode> blocks(JsonNode content) {
        return content.isString() ? List.of(object("type", "text", "text", content)) : List.copyOf(content.values());
    }

    /** Joins the text blocks of some content. */
    static String textOf(JsonNode content) {
        return blocks(content).stream()
                .filter(block -> block.has("text"))
                .map(block -> text(block, "text"))
                .collect(joining("\n"));
    }

    /** Returns whether any string value, at any depth, passes the test. */
    static boolean anyString(JsonNode node, Predicate<String> test) {
        if (node.isString()) {
            return test.test(node.stringValue());
        }
        for (JsonNode child : node) {
            if (anyString(child, test)) {
                return true;
            }
        }
        return false;
    }

    /** Cuts text into pieces of {@code size} chars, never inside a surrogate pair. */
    static List<String> pieces(String text, int size) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        while (start < text.length()) {
            int end = start + Math.min(size, text.length() - start);
            if (end < text.length() && Character.isLowSurrogate(text.charAt(end))) {
                end++;
            }
            pieces.add(text.substring(start, end));
            start = end;
        }
        return pieces;
    }

    static int tokens(String text) {
        return Math.ceilDiv(text.length(), CHARS_PER_TOKEN);
    }

    /** Extends the fingerprint of a prefix. It guards against mistakes, not against forgery. */
    static long chain(long prefix, int next) {
        return Long.rotateLeft((prefix + next + 1) * 0x9E3779B97F4A7C15L, 29);
    }

    static String newId(String prefix) {
        return prefix + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
