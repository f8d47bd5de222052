package dev.gyre.otel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.event.Result;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import dev.gyre.tool.Tool;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import io.opentelemetry.sdk.trace.data.EventData;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TelemetryTest {
    @RegisterExtension
    static final OpenTelemetryExtension OTEL = OpenTelemetryExtension.create();

    private final ScriptedModel model = ScriptedModel.start();

    @TempDir
    Path folder;

    @TempDir
    Path home;

    private Telemetry telemetry;
    private Gyre gyre;

    record Query(String word) {}

    @BeforeEach
    void start() {
        telemetry = Telemetry.of(OTEL.getOpenTelemetry());
        gyre = Gyre.builder().environment(model.environment()).home(home).build();
    }

    @AfterEach
    void stop() {
        gyre.close();
        model.close();
    }

    @Test
    void eachTurnHangsBelowTheSpanThatSubmittedIt() {
        try (QueryEngine engine = engine(telemetry).open()) {
            for (String name : List.of("first", "second")) {
                Span request = span(name);
                try (Scope current = request.makeCurrent()) {
                    engine.submitMessage("Hi").result();
                }
                assertThat(spans("invoke_agent").getLast().getParentSpanContext())
                        .isEqualTo(request.getSpanContext());
            }
        }
    }

    @Test
    void requestsAndCallsHangBelowTheirTurnAndAToolsSpansBelowItsCall() {
        Tool lookup = Tool.of("lookup", "Looks up.", Query.class, query -> {
                    span("database").end();
                    return "found";
                })
                .readOnly();
        model.reply(Answer.call("lookup", "word", "x"));

        Result result = engine(telemetry).tools(lookup).ask("Look");

        SpanData turn = spans("invoke_agent gyre").getFirst();
        SpanData call = spans("execute_tool lookup").getFirst();
        assertThat(spans("chat claude"))
                .extracting(SpanData::getParentSpanId)
                .containsExactly(turn.getSpanId(), turn.getSpanId());
        assertThat(call.getParentSpanId()).isEqualTo(turn.getSpanId());
        assertThat(spans("database").getFirst().getParentSpanId()).isEqualTo(call.getSpanId());
        assertThat(turn.getAttributes().get(Keys.CONVERSATION)).isEqualTo(result.sessionId());
        assertThat(turn.getAttributes().get(Keys.TURN_STEPS)).isEqualTo(2);
    }

    @Test
    void tokensAndCostAgreeWithTheBill() {
        model.reply(Answer.text("Hi").usage(10, 5).cacheUsage(100, 20, 0));

        Result result = engine(telemetry).ask("Hi");

        assertThat(spans("chat").getFirst().getAttributes().asMap())
                .containsEntry(Keys.PROVIDER, "anthropic")
                .containsEntry(Keys.INPUT_TOKENS, 130L)
                .containsEntry(Keys.CACHE_READ_TOKENS, 100L)
                .containsEntry(Keys.FINISH_REASONS, List.of("end_turn"));
        assertThat(metric("gen_ai.client.token.usage").getHistogramData().getPoints())
                .extracting(point -> point.getAttributes().get(Keys.TOKEN_TYPE), point -> point.getSum())
                .containsExactlyInAnyOrder(tuple("input", 130.0), tuple("output", 5.0));
        assertThat(metric("gyre.cost")
                        .getDoubleSumData()
                        .getPoints()
                        .iterator()
                        .next()
                        .getValue())
                .isCloseTo(result.bill().usd().orElseThrow().doubleValue(), within(1e-12));
        assertThat(metric("gen_ai.client.operation.duration").getHistogramData().getPoints())
                .extracting(point -> point.getAttributes().get(Keys.OPERATION))
                .containsExactlyInAnyOrder("chat", "invoke_agent");
    }

    @Test
    void failuresAndDenialsAreMarked() {
        converse(telemetry);

        assertThat(OTEL.getSpans().stream().filter(span -> span.getStatus().getStatusCode() == StatusCode.ERROR))
                .extracting(span -> span.getAttributes().get(Keys.ERROR_TYPE))
                .containsExactly("tool_error", "invalid_request", "api_error");
        assertThat(spans("invoke_agent").getFirst().getEvents())
                .extracting(EventData::getName)
                .containsExactly("gyre.call.denied");
    }

    @Test
    void noTextOfTheConversationLeavesUnasked() {
        converse(telemetry);

        assertThat(OTEL.getSpans().toString() + OTEL.getMetrics())
                .contains("execute_tool Read")
                .doesNotContain("secret");
    }

    @Test
    void contentIsRecordedWhenAsked() {
        converse(telemetry.withContent());

        assertThat(OTEL.getSpans().toString()).contains("secret-prompt", "secret-reply", "secret-path", "secret-error");
        assertThat(spans("invoke_agent").getFirst().getAttributes().get(Keys.INPUT_MESSAGES))
                .isEqualTo("[{\"role\":\"user\",\"parts\":[{\"type\":\"text\",\"content\":\"secret-prompt\"}]}]");
    }

    @Test
    void aSubagentsWorkIsTracedOnce() {
        model.reply(
                Answer.call(
                        "Agent", "description", "Look", "prompt", "Look around", "subagent_type", "general-purpose"),
                Answer.call("Glob", "pattern", "*"));

        engine(telemetry).ask("Delegate");

        assertThat(spans("invoke_agent")).hasSize(1);
        assertThat(spans("chat")).hasSize(model.requestCount());
        assertThat(spans("execute_tool Glob"))
                .extracting(span -> span.getAttributes().get(Keys.AGENT_NAME))
                .containsExactly("general-purpose");
    }

    private void converse(Telemetry with) {
        model.reply(
                Answer.of(Part.text("secret-reply"), Part.call("Read", "file_path", folder.resolve("secret-path"))),
                Answer.call("Write", "file_path", folder.resolve("secret-file"), "content", "secret"),
                Answer.error(400, "invalid_request_error", "secret-error"));
        engine(with).ask("secret-prompt");
    }

    private EngineBuilder engine(Telemetry with) {
        return gyre.engine(folder).bare().extension(with);
    }

    private static Span span(String name) {
        return OTEL.getOpenTelemetry().getTracer("test").spanBuilder(name).startSpan();
    }

    private static List<SpanData> spans(String prefix) {
        return OTEL.getSpans().stream()
                .filter(span -> span.getName().startsWith(prefix))
                .toList();
    }

    private static MetricData metric(String name) {
        return OTEL.getMetrics().stream()
                .filter(metric -> metric.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
