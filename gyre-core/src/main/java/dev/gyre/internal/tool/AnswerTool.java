package dev.gyre.internal.tool;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.gyre.error.GyreException;
import dev.gyre.internal.journal.TurnState;
import dev.gyre.internal.support.Json;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tool through which the model gives a typed answer. A wrong value is an error result that says what to mend. */
public final class AnswerTool implements Tool {
    private static final String DESCRIPTION = "Gives your final answer. Call this once, when all other work is done.";
    private static final int MAX_PROBLEMS_SHOWN = 10;

    private final ToolSpec spec;
    private final BiConsumer<ObjectNode, ToolContext> check;

    private AnswerTool(ObjectNode schema, BiConsumer<ObjectNode, ToolContext> check) {
        this.spec = new ToolSpec(TurnState.ANSWER, DESCRIPTION, schema);
        this.check = check;
    }

    public static AnswerTool of(Class<? extends Record> type) {
        Tool binder = Tool.of(TurnState.ANSWER, DESCRIPTION, type, value -> value);
        return new AnswerTool(binder.spec().inputSchema(), binder::prepare);
    }

    public static AnswerTool of(ObjectNode schema) {
        Validator validator = new Validator(schema);
        return new AnswerTool(schema, (input, context) -> validator.check(input));
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public Action prepare(ObjectNode input, ToolContext context) {
        check.accept(input, context);
        return new Action(
                Access.HARMLESS, () -> ToolOutput.of("Answer received.").withState(TurnState.ANSWER, input));
    }

    /** A class of its own, so that the validator's library loads only for a schema that is given as JSON. */
    private static final class Validator {
        private final Schema schema;

        Validator(ObjectNode json) {
            if (!"object".equals(Json.text(json, "type"))
                    || Stream.of("oneOf", "anyOf", "allOf").anyMatch(json::has)) {
                throw new GyreException(
                        "The output schema must have \"type\": \"object\" at its root, and no oneOf, anyOf or allOf there."
                                + " Wrap the value in a property.");
            }
            try {
                SchemaRegistry registry = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
                String dialect = requireNonNullElse(
                        Json.text(json, "$schema"), SpecificationVersion.DRAFT_2020_12.getDialectId());
                String problems = problems(registry.getSchema(SchemaLocation.of(dialect)), json);
                if (!problems.isEmpty()) {
                    throw new GyreException("The output schema is not a valid JSON Schema: " + problems);
                }
                schema = registry.getSchema(json);
                schema.initializeValidators();
            } catch (SchemaException | IllegalArgumentException e) {
                throw new GyreException("The output schema cannot be used: " + e.getMessage(), e);
            }
        }

        void check(JsonNode value) {
            String problems = problems(schema, value);
            if (!problems.isEmpty()) {
                throw new ToolException("The answer does not fit the schema: " + problems);
            }
        }

        private static String problems(Schema schema, JsonNode value) {
            return schema.validate(value).stream()
                    .limit(MAX_PROBLEMS_SHOWN)
                    .map(Object::toString)
                    .collect(joining("; "));
        }
    }
}
