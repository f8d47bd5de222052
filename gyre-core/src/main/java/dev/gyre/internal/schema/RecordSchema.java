package dev.gyre.internal.schema;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.gyre.internal.support.Binding;
import dev.gyre.internal.support.Json;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Derives a JSON Schema from a record. A component is required unless it is {@code Optional} or {@code @Nullable}. */
public final class RecordSchema {
    private static final Set<Class<?>> INTEGERS = Set.of(
            int.class,
            long.class,
            short.class,
            byte.class,
            Integer.class,
            Long.class,
            Short.class,
            Byte.class,
            BigInteger.class);
    private static final Set<Class<?>> NUMBERS =
            Set.of(double.class, float.class, Double.class, Float.class, BigDecimal.class);
    private static final Map<Class<?>, String> FORMATS = Map.of(
            Instant.class,
            "date-time",
            OffsetDateTime.class,
            "date-time",
            LocalDate.class,
            "date",
            Duration.class,
            "duration",
            UUID.class,
            "uuid",
            URI.class,
            "uri");

    private final Function<AnnotatedElement, @Nullable String> descriptions;
    private final Map<JavaType, String> enclosing = new HashMap<>();

    private RecordSchema(Function<AnnotatedElement, @Nullable String> descriptions) {
        this.descriptions = descriptions;
    }

    /** Returns the schema, or throws {@code IllegalArgumentException} if a component's type has no JSON form. */
    public static ObjectNode of(
            Class<? extends Record> type, Function<AnnotatedElement, @Nullable String> descriptions) {
        return new RecordSchema(descriptions).schemaOf(Binding.MAPPER.constructType(type), "#");
    }

    static String nameOf(RecordComponent component) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null || renamed.value().isEmpty() ? component.getName() : renamed.value();
    }

    static boolean isRequired(RecordComponent component) {
        return component.getType() != Optional.class
                && Stream.of(
                                component.getAnnotatedType().getAnnotations(),
                                component.getAccessor().getAnnotations())
                        .flatMap(Arrays::stream)
                        .noneMatch(annotation ->
                                annotation.annotationType().getSimpleName().equals("Nullable"));
    }

    private ObjectNode schemaOf(JavaType type, String pointer) {
        Class<?> raw = type.getRawClass();
        ObjectNode schema = Json.object();
        if (raw == Optional.class) {
            return schemaOf(type.containedTypeOrUnknown(0), pointer);
        } else if (raw.isRecord()) {
            return enclosing.containsKey(type) ? schema.put("$ref", enclosing.get(type)) : objectOf(type, pointer);
        } else if (raw.isEnum()) {
            return schema.put("type", "string").set("enum", Binding.MAPPER.valueToTree(raw.getEnumConstants()));
        } else if (type.isArrayType() || type.isCollectionLikeType()) {
            return schema.put("type", "array").set("items", schemaOf(type.getContentType(), pointer + "/items"));
        } else if (type.isMapLikeType()) {
            return schema.put("type", "object")
                    .set("additionalProperties", schemaOf(type.getContentType(), pointer + "/additionalProperties"));
        } else if (FORMATS.containsKey(raw)) {
            return schema.put("type", "string").put("format", FORMATS.get(raw));
        }
        return raw == Object.class || raw == JsonNode.class ? schema : schema.put("type", scalarType(raw, pointer));
    }

    private ObjectNode objectOf(JavaType type, String pointer) {
        enclosing.put(type, pointer);
        ObjectNode schema = described(Json.object().put("type", "object"), type.getRawClass());
        ObjectNode properties = schema.putObject("properties");
        ArrayNode required = schema.putArray("required");
        for (RecordComponent component : type.getRawClass().getRecordComponents()) {
            String name = nameOf(component);
            JavaType componentType =
                    Binding.MAPPER.getTypeFactory().resolveMemberType(component.getGenericType(), type.getBindings());
            properties.set(name, described(schemaOf(componentType, pointer + "/properties/" + name), component));
            if (isRequired(component)) {
                required.add(name);
            }
        }
        enclosing.remove(type);
        return schema;
    }

    private ObjectNode described(ObjectNode schema, AnnotatedElement element) {
        String description = descriptions.apply(element);
        return description == null ? schema : schema.put("description", description);
    }

    private static String scalarType(Class<?> type, String pointer) {
        if (type == String.class || type == Path.class) {
            return "string";
        } else if (type == boolean.class || type == Boolean.class) {
            return "boolean";
        } else if (INTEGERS.contains(type)) {
            return "integer";
        } else if (NUMBERS.contains(type)) {
            return "number";
        }
        throw new IllegalArgumentException("No JSON Schema can be made for " + type.getName() + " at " + pointer
                + ". Use text, numbers, booleans, enums, lists, maps and records.");
    }
}
