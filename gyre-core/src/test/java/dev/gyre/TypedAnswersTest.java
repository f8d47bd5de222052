package dev.gyre;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.error.GyreException;
import dev.gyre.event.Result;
import dev.gyre.event.TurnFailedException;
import dev.gyre.internal.support.Json;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.tool.Description;
import dev.gyre.tool.Tool;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class TypedAnswersTest {
    private static final String TOOL = "StructuredOutput";

    @RegisterExtension
    final Project project = new Project();

    enum Severity {
        LOW,
        HIGH
    }

    record Finding(@Description("What is wrong") String problem, Severity severity, Optional<Integer> line) {}

    record Review(boolean approved, List<Finding> findings) {}

    record Tree(String name, List<Tree> children) {}

    record Nested(Optional<Review> review, Optional<Tree> tree, Optional<Map<String, Finding[]>> byFile) {}

    record Loose(Map<String, Object> values, LocalDateTime local, LocalTime time, ZonedDateTime zoned) {}

    record Impossible(Thread thread) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"review":{"approved":true}}                  | .review.findings
            {"review":{"findings":[]}}                    | .review.approved
            {"review":{"approved":true,"findings":[null]}} | .review.findings[0]
            {"tree":{"name":"a","children":[{"children":[]}]}} | .tree.children[0].name
            {"byFile":{"a":[{"severity":"LOW"}]}}         | .byFile.a[0].problem
            """)
    void whatIsRequiredInsideAnOptionalPartIsStillRequired(String json, String place) {
        Answer incomplete = Answer.of(Part.rawCall(TOOL, json));
        project.model().reply(incomplete, Answer.of(Part.rawCall(TOOL, "{\"review\":null}")));

        assertThat(project.engine().ask("review", Nested.class))
                .isEqualTo(new Nested(Optional.empty(), Optional.empty(), Optional.empty()));
        assertThat(project.resultOf(incomplete).text()).contains(place + ": a value is required");
    }

    @Test
    void datesAndFreeFormValuesAreRead() {
        project.model().reply(Answer.of(Part.rawCall(TOOL, """
                {"values":{"a":null},"local":"2030-12-31T23:59:00","time":"23:59:00","zoned":"2030-12-31T23:59:00Z"}""")));

        Loose answer = project.engine().ask("when", Loose.class);

        assertThat(answer.values()).containsEntry("a", null);
        assertThat(answer.local()).isEqualTo(answer.zoned().toLocalDateTime());
        assertThat(answer.time()).isEqualTo(LocalTime.of(23, 59));
    }

    @Test
    void aRecordWithNoJsonFormIsTheCallersMistake() {
        assertThatThrownBy(() -> project.engine().ask("go", Impossible.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("java.lang.Thread");
    }

    @Test
    void aRecordIsAskedForInALaterTurnAndAWrongValueIsSentBack() {
        Answer incomplete =
                Answer.of(Part.rawCall(TOOL, "{\"approved\":false,\"findings\":[{\"severity\":\"HIGH\"}]}"));
        project.model()
                .reply(
                        Answer.of(Part.thinking("hm"), Part.text("first")),
                        incomplete,
                        Answer.of(Part.rawCall(
                                TOOL,
                                "{\"approved\":false,\"findings\":[{\"problem\":\"leak\",\"severity\":\"HIGH\"}]}")));
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage("look").result();
            assertThat(engine.submitMessage("review").as(Review.class))
                    .isEqualTo(new Review(false, List.of(new Finding("leak", Severity.HIGH, Optional.empty()))));
            assertThat(project.resultOf(incomplete).text()).contains("problem", "required");
            JsonNode tools = project.model().lastRequest().body().path("tools");

            assertThat(engine.submitMessage("in words now").result().text()).isEqualTo("done");
            assertThat(project.model().lastRequest().body().path("tools")).isEqualTo(tools);
        }
    }

    @Test
    void aOneShotCanBeTypedOrInsistedOn() {
        project.model()
                .reply(
                        Answer.call(TOOL, "approved", true, "findings", List.of()),
                        Answer.error(400, "invalid_request_error", "No credit"));
        assertThat(project.engine().ask("review", Review.class)).isEqualTo(new Review(true, List.of()));
        assertThatThrownBy(() -> project.engine().ask("explain").orThrow())
                .isInstanceOf(TurnFailedException.class)
                .hasMessageContaining("No credit");
    }

    @Test
    void theSchemaFollowsTheRecord() {
        assertThat(Tool.of("t", "d", Finding.class, input -> "").spec().inputSchema())
                .isEqualTo(Json.parse("""
                {"type":"object","required":["problem","severity"],"properties":{"problem":{"type":"string","description":"What is wrong"},
                 "severity":{"type":"string","enum":["LOW","HIGH"]},"line":{"type":"integer"}}}"""));
        assertThat(Tool.of("t", "d", Tree.class, input -> "")
                        .spec()
                        .inputSchema()
                        .at("/properties/children/items/$ref")
                        .asString())
                .isEqualTo("#");
    }

    @Test
    void aModelThatNeverAnswersGetsFiveTries() {
        try (QueryEngine engine = project.engine().open()) {
            assertThatThrownBy(() -> engine.submitMessage("review").as(Review.class))
                    .isInstanceOfSatisfying(
                            TurnFailedException.class,
                            failure -> assertThat(failure.result().subtype())
                                    .isEqualTo(Result.Subtype.ERROR_MAX_STRUCTURED_OUTPUT_RETRIES));
            assertThat(project.model().requestCount()).isEqualTo(5);
        }
    }

    @Test
    void aJsonSchemaIsEnforced() {
        project.model().reply(Answer.call(TOOL, "count", 0), Answer.call(TOOL, "count", 3));
        Result result = project.engine()
                .outputSchema(schema("{\"type\":\"object\",\"properties\":{\"count\":{\"minimum\":1}}}"))
                .ask("count");
        assertThat(result.structuredOutput()).hasToString("{\"count\":3}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"type\":\"array\"}",
                "{\"type\":\"object\",\"required\":\"a\"}",
                "{\"type\":\"object\",\"properties\":{\"a\":{\"$ref\":\"#/nowhere\"}}}"
            })
    void aBadSchemaIsRefusedAtTheStart(String json) {
        assertThatThrownBy(() -> project.engine().outputSchema(schema(json)).open())
                .isInstanceOf(GyreException.class)
                .hasMessageContaining("output schema");
    }

    private static ObjectNode schema(String json) {
        return (ObjectNode) Json.parse(json);
    }
}
