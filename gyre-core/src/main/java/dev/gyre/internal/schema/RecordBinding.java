package dev.gyre.internal.schema;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Binding;
import dev.gyre.internal.support.Texts;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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

    private static final ClassValue<List<RecordComponent>> REQUIRED = new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .filter(RecordSchema::isRequired)
                    .toList();
        }
    };

    private RecordBinding() {}

    /** Returns the record, or throws a {@link GyreException} that tells the model which field to mend. */
    public static <R extends Record> R bind(JsonNode input, Class<R> type) {
        try {
            R value = STRICT.treeToValue(input, type);
            requireComplete(value, "");
            return value;
        } catch (JacksonException e) {
            String place = e.getPath().stream()
                    .map(step ->
                            step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                    .collect(joining());
            String reason = e.getCause() == null ? e.getOriginalMessage() : Texts.describe(e.getCause());
            throw new GyreException("Invalid input" + place + ": " + Texts.brief(reason, 300), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read the components of " + type, e);
        }
    }

    private static void requireComplete(@Nullable Object value, String place) throws ReflectiveOperationException {
        switch (value) {
            case null -> throw new GyreException("Invalid input" + place + ": a value is required");
            case Record record -> {
                for (RecordComponent component : REQUIRED.get(record.getClass())) {
                    component.getAccessor().setAccessible(true);
                    requireComplete(
                            component.getAccessor().invoke(record), place + "." + RecordSchema.nameOf(component));
                }
            }
            case Collection<?> items -> {
                for (Object item : items) {
                    requireComplete(item, place + "[]");
                }
            }
            case Map<?, ?> map -> requireComplete(map.values(), place);
            case Optional<?> optional when optional.isPresent() -> requireComplete(optional.get(), place);
            default -> {}
        }
    }
}
