package dev.gyre.internal.schema;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.gyre.internal.support.Binding;
import dev.gyre.internal.support.Json;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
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
    private static final Map<Class<?>, String> FORMATS = Map.ofEntries(
            Map.entry(Instant.class, "date-time"),
            Map.entry(OffsetDateTime.class, "date-time"),
            Map.entry(ZonedDateTime.class, "date-time"),
            Map.entry(LocalDate.class, "date"),
            Map.entry(Duration.class, "duration"),
            Map.entry(UUID.class, "uuid"),
            Map.entry(URI.class, "uri"));

    /** JSON Schema has no format for a time without an offset, so the model is given an example. */
    private static final Map<Class<?>, String> EXAMPLES =
            Map.of(LocalDateTime.class, "2030-12-31T23:59:00", LocalTime.class, "23:59:00");

    private final Function<AnnotatedElement, @Nullable String> descriptions;
    private final Map<JavaType, String> enclosing = new HashMap<>();

    private RecordSchema(Function<AnnotatedElement, @Nullable String> descriptions) {
        this.descriptions = descriptions;
    }

    /** Returns the schema, or throws {@code IllegalArgumentException} if a type has no JSON form or cannot be reached. */
    public static ObjectNode of(
            Class<? extends Record> type, Function<AnnotatedElement, @Nullable String> descriptions) {
        return new RecordSchema(descriptions).schemaOf(Binding.MAPPER.constructType(type), "#");
    }

    private static String nameOf(RecordComponent component) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null || renamed.value().isEmpty() ? component.getName() : renamed.value();
    }

    private static boolean isRequired(RecordComponent component) {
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
        } else if (EXAMPLES.containsKey(raw)) {
            return schema.put("type", "string").set("examples", Json.strings(List.of(EXAMPLES.get(raw))));
        }
        return raw == Object.class || raw == JsonNode.class ? schema : schema.put("type", scalarType(raw, pointer));
    }

    private ObjectNode objectOf(JavaType type, String pointer) {
        requireReachable(type.getRawClass());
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

    /** Otherwise each call would fail as if the model had sent a wrong value, and the model would be paid to try again. */
    private static void requireReachable(Class<?> record) {
        Module owner = record.getModule();
        Module jackson = JavaType.class.getModule();
        String name = record.getPackageName();
        if (!owner.isOpen(name, jackson)
                && !(Modifier.isPublic(record.getModifiers()) && owner.isExported(name, jackson))) {
            throw new IllegalArgumentException("Jackson cannot create " + record.getName() + ". Add `opens " + name
                    + " to tools.jackson.databind;` to the module " + owner.getName() + ".");
        }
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
                + ". Use text, numbers, booleans, enums, dates, lists, maps and records.");
    }
}
