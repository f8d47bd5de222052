package dev.gyre.internal.schema;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Binding;
import dev.gyre.internal.support.Texts;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.LogicalType;

/** Turns the model's JSON into a record, by the same rules that {@link RecordSchema} announces. */
public final class RecordBinding {
    private static final JsonMapper STRICT = Binding.MAPPER
            .rebuild()
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .build();

    private static final ClassValue<JsonNode> SCHEMAS = new ClassValue<>() {
        @Override
        protected JsonNode computeValue(Class<?> type) {
            return RecordSchema.of(type.asSubclass(Record.class), element -> null);
        }
    };

    private RecordBinding() {}

    /** Returns the record, or throws a {@link GyreException} that tells the model which field to mend. */
    public static <R extends Record> R bind(JsonNode input, Class<R> type) {
        JsonNode schema = SCHEMAS.get(type);
        requireComplete(input, schema, schema, "");
        try {
            return STRICT.treeToValue(input, type);
        } catch (JacksonException e) {
            String place = e.getPath().stream()
                    .map(step ->
                            step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                    .collect(joining());
            String reason = e.getCause() == null ? e.getOriginalMessage() : Texts.describe(e.getCause());
            throw new GyreException("Invalid input" + place + ": " + Texts.brief(reason, 300), e);
        }
    }

    /** Jackson would give null for what is missing. This refuses it at any depth, unless the schema allows it. */
    private static void requireComplete(JsonNode value, JsonNode part, JsonNode whole, String place) {
        JsonNode schema =
                part.has("$ref") ? whole.at(part.path("$ref").asString().substring("#".length())) : part;
        if (!schema.has("type")) {
            return;
        } else if (value.isNull()) {
            throw missing(place);
        }
        if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                requireComplete(value.path(i), schema.path("items"), whole, place + "[" + i + "]");
            }
        } else if (value.isObject()) {
            for (JsonNode name : schema.path("required")) {
                if (!value.hasNonNull(name.asString())) {
                    throw missing(place + "." + name.asString());
                }
            }
            value.forEachEntry((name, field) -> {
                if (schema.has("additionalProperties")) {
                    requireComplete(field, schema.path("additionalProperties"), whole, place + "." + name);
                } else if (!field.isNull()) {
                    requireComplete(field, schema.path("properties").path(name), whole, place + "." + name);
                }
            });
        }
    }

    private static GyreException missing(String place) {
        return new GyreException("Invalid input" + place + ": a value is required");
    }
}
