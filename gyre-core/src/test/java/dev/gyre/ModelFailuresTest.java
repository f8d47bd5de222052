package dev.gyre;

import static dev.gyre.testing.Project.events;
import static dev.gyre.testing.Project.only;
import static dev.gyre.testing.Project.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Streams that break, requests that are refused, and replies that stop for odd reasons. */
class ModelFailuresTest {
    private static final Answer OVERLOADED =
            Answer.error(529, "overloaded_error", "Overloaded").header("retry-after", "0");

    @RegisterExtension
    final Project project = new Project();

    @Test
    void aStreamThatFallsSilentIsRetriedButASlowOneIsNot() {
        Part[] slow = IntStream.range(0, 16)
                .mapToObj(i -> i % 2 == 0 ? Part.pause(Duration.ofMillis(250)) : Part.text("x"))
                .toArray(Part[]::new);
        List<Event> events = project.play(
                project.engine().settings("{\"idleTimeoutMs\":1200}"),
                Answer.text("lost").stallAfter(3),
                Answer.of(slow));
        assertThat(only(Event.Retry.class, events))
                .singleElement()
                .extracting(Event.Retry::kind)
                .isEqualTo(ModelException.Kind.CONNECTION);
        assertThat(result(events).text()).startsWith("x").doesNotContain("lost");
    }

    @ParameterizedTest
    @ValueSource(strings = {"overload", "end", "cut"})
    void halfAReplyIsNeverTakenForAWholeOne(String fault) {
        Answer whole = Answer.of(
                        Part.text("DISCARDED"),
                        Part.call("Bash", "command", "touch early"),
                        Part.call("Bash", "command", "touch half"))
                .pieces(100);
        Answer broken = switch (fault) {
            case "overload" -> whole.overloadAfter(9);
            case "end" -> whole.endAfter(9);
            default -> whole.cutAfter(9);
        };
        project.model().reply(broken, Answer.text("good"));
        try (QueryEngine engine =
                project.engine().allow("Bash").partialMessages(true).open()) {
            List<Event> events = events(engine.submitMessage("go"));

            assertThat(project.folder()).isEmptyDirectory();
            assertThat(engine.messages()).map(Message::text).containsExactly("go", "good");
            assertThat(only(Event.Tombstone.class, events)).hasSize(1);
            assertThat(only(Event.Partial.class, events))
                    .map(Event.Partial::text)
                    .contains("DISCARDED", "good")
                    .noneMatch(text -> text.contains("touch"));
            assertThat(result(events).bill().usage().prompt())
                    .isGreaterThan(result(events).usage().prompt());
        }
    }

    @Test
    void aRetryWaitsAsLongAsTheServerAsks() {
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        project.model().replyWith(request -> {
            arrivals.add(System.nanoTime());
            return arrivals.size() == 1
                    ? Answer.error(429, "rate_limit_error", "Slow down").header("retry-after", "1")
                    : Answer.text("through");
        });
        try (QueryEngine engine = project.engine().open()) {
            assertThat(engine.submitMessage("go").result().diagnostics())
                    .singleElement()
                    .asString()
                    .contains("Slow down");
            assertThat(Duration.ofNanos(arrivals.get(1) - arrivals.get(0)))
                    .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
            assertThat(engine.submitMessage("next").result().diagnostics()).isEmpty();
        }
    }

    @Test
    void retriesAreAnnouncedAndEndAfterTheConfiguredNumber() {
        project.model().replyWith(request -> OVERLOADED);
        List<Event> events = project.play(project.engine().settings("{\"maxRetries\":3}"));
        assertThat(only(Event.Retry.class, events)).map(Event.Retry::attempt).containsExactly(1, 2, 3);
        assertThat(result(events).reason()).isEqualTo(Result.Reason.API_ERROR);
        assertThat(result(events).apiStatus()).isEqualTo(529);
        assertThat(result(events).text()).isEmpty();
    }

    @Test
    void anInterruptEndsTheWaitForARetry() {
        project.model()
                .reply(Answer.error(529, "overloaded_error", "Overloaded").header("retry-after", "500"));
        try (QueryEngine engine = project.engine().open()) {
            Turn turn = engine.submitMessage("go");
            for (Event event : turn) {
                if (event instanceof Event.Retry) {
                    engine.interrupt();
                }
            }
            assertThat(turn.result().wasInterrupted()).isTrue();
        }
    }

    @Test
    void aBadKeyOrAWaitOfHoursIsNotRetried() {
        for (Answer refusal : List.of(
                Answer.error(401, "authentication_error", "invalid key"),
                Answer.error(429, "rate_limit_error", "later").header("retry-after", "7200"))) {
            int before = project.model().requestCount();
            assertThat(result(project.play(project.engine(), refusal)).reason()).isEqualTo(Result.Reason.API_ERROR);
            assertThat(project.model().requestCount()).isEqualTo(before + 1);
        }
    }

    @Test
    void theFallbackModelTakesOverForOneTurn() {
        project.model().reply(OVERLOADED, OVERLOADED, OVERLOADED);
        try (QueryEngine engine = project.engine().fallbackModel("sonnet").open()) {
            assertThat(engine.submitMessage("go").result().isError()).isFalse();
            assertThat(project.model().lastRequest().model()).isEqualTo("claude-sonnet-5-6");
            engine.submitMessage("next").result();
            assertThat(project.model().lastRequest().model()).isEqualTo("claude-opus-5-6");
        }
    }

    @Test
    void aWriteThatIsCutOffLeavesTheFileAloneAndRepeatsAreBounded() {
        Path file = project.write("a.txt", "kept\n");
        project.model().reply(Answer.call("Read", "file_path", file));
        project.model()
                .replyWith(request -> Answer.of(
                                Part.rawCall("Write", "{\"file_path\":\"" + file + "\",\"content\":\"half of a fi"))
                        .stop("max_tokens"));

        Result result = project.engine().allow("Edit").ask("go");

        assertThat(file).hasContent("kept");
        assertThat(project.model()
                        .lastRequest()
                        .results()
                        .lastEntry()
                        .getValue()
                        .text())
                .contains("cut off", "write less");
        assertThat(result.reason()).isEqualTo(Result.Reason.MODEL_ERROR);
        assertThat(result.steps()).isEqualTo(5);
    }

    @Test
    void anAnswerThatIsCutOffIsContinuedAndGivenWhole() {
        assertThat(result(project.play(project.engine(), Answer.text("first ha").stop("max_tokens"), Answer.text("lf")))
                        .text())
                .isEqualTo("first half");
    }

    @Test
    void aPausedReplyIsSentBackAsItIs() {
        Part search = Part.block(
                "{\"type\":\"server_tool_use\",\"id\":\"srvtoolu_1\",\"name\":\"web_search\",\"input\":{\"query\":\"q\"}}");
        List<Event> events = project.play(
                project.engine().allow("WebSearch"),
                Answer.of(Part.text("Searching"), search).stop("pause_turn"),
                Answer.text("found"));
        assertThat(result(events).text()).isEqualTo("found");
        JsonNode last = project.model().lastRequest().body().at("/messages/1");
        assertThat(last.at("/content/1/id").asString()).isEqualTo("srvtoolu_1");
        assertThat(project.model().lastRequest().body().path("messages")).hasSize(2);
    }

    @Test
    void aTurnThatEndsWhileTheServerHasPausedLeavesAValidHistory() {
        Part search = Part.block(
                "{\"type\":\"server_tool_use\",\"id\":\"srvtoolu_1\",\"name\":\"web_search\",\"input\":{\"query\":\"q\"}}");
        project.model().reply(Answer.of(search).stop("pause_turn"));
        try (QueryEngine engine =
                project.engine().allow("WebSearch").maxTurns(1).open()) {
            engine.submitMessage("go").result();
            assertThat(engine.submitMessage("never mind").result().text()).isEqualTo("done");
        }
    }

    @Test
    void anOutputLimitThatDoesNotFitBesideThePromptIsLowered() {
        List<Event> events = project.play(
                project.engine(),
                Answer.error(
                        400,
                        "invalid_request_error",
                        "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000"));
        assertThat(result(events).isError()).isFalse();
        assertThat(project.model().lastRequest().body().path("max_tokens").intValue())
                .isEqualTo(10_000);
    }

    @Test
    void aRefusalIsDiscardedAndReported() {
        project.model()
                .reply(Answer.of(Part.text("PARTIAL"), Part.call("Bash", "command", "touch a"))
                        .refusal("cyber", "Not this"));
        try (QueryEngine engine = project.engine().allow("Bash").open()) {
            Result result = engine.submitMessage("go").result();
            assertThat(result.reason()).isEqualTo(Result.Reason.MODEL_ERROR);
            assertThat(result.errors().getFirst()).contains("Not this");
            assertThat(engine.messages()).hasSize(1);
            assertThat(project.folder()).isEmptyDirectory();
        }
    }

    @Test
    void aReplyThatMissedAStrictSchemaIsAskedForAgain() {
        List<Event> events = project.play(
                project.engine().allow("Bash"),
                Answer.call("Bash", "command", "touch a").stop("schema_enforcement_failed"),
                Answer.text("ok"));
        assertThat(result(events).text()).isEqualTo("ok");
        assertThat(project.folder()).isEmptyDirectory();
    }

    @Test
    void rejectedThinkingIsDroppedOnceAndForAll() {
        project.model()
                .reply(
                        Answer.of(
                                Part.thinking(""),
                                Part.redactedThinking("secret"),
                                Part.call("Glob", "pattern", "a"),
                                Part.call("Glob", "pattern", "b")),
                        Answer.text("one"),
                        Answer.error(
                                400,
                                "invalid_request_error",
                                "messages.1.content.0: Invalid `signature` in `thinking` block"));
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage("go").result();
            assertThat(blockTypes(project.model().lastRequest(), 1))
                    .containsExactly("thinking", "redacted_thinking", "tool_use", "tool_use");

            engine.setModel("sonnet");
            assertThat(engine.submitMessage("again").result().isError()).isFalse();
            assertThat(engine.submitMessage("and again").result().isError()).isFalse();
            assertThat(project.model().requestCount()).isEqualTo(5);
            assertThat(blockTypes(project.model().lastRequest(), 1)).containsExactly("tool_use", "tool_use");
        }
    }

    @Test
    void blankTextSilentCommandsAndEmptyRepliesLeaveAValidHistory() {
        project.model()
                .reply(
                        Answer.of(Part.text(""), Part.text("\n"), Part.call("Bash", "command", "true")),
                        Answer.of(),
                        Answer.of(Part.thinking("only this")));
        try (QueryEngine engine = project.engine().allow("Bash").open()) {
            for (int turn = 0; turn < 3; turn++) {
                assertThat(engine.submitMessage("go").result().isError()).isFalse();
            }
        }
        assertThat(blockTypes(project.model().lastRequest(), 1)).containsExactly("tool_use");
        assertThat(project.model().violations()).isEmpty();
    }

    @Test
    void aRejectedImageIsReplacedByANoteForGood() {
        Block image = new Block.Image(
                "image/png",
                "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==");
        project.model()
                .replyWith(request -> request.contains("iVBOR")
                        ? Answer.error(
                                400, "invalid_request_error", "messages.0.content.1.image: Could not process image")
                        : Answer.text("ok"));
        try (QueryEngine engine = project.engine().open()) {
            engine.submitMessage(List.of(Block.text("See"), image)).result();
            assertThat(engine.submitMessage("text only").result().text()).isEqualTo("ok");
            assertThat(project.model().requestCount()).isEqualTo(3);
            assertThat(project.model().lastRequest().contains("was removed")).isTrue();
        }
    }

    @Test
    void theCostIsExactAndCountedOnce() {
        Answer reply = Answer.of(Part.text("a"), Part.text("b"), Part.text("c"))
                .usage(1000, 200)
                .cacheUsage(10_000, 0, 4000)
                .interimOutput(50, 120);
        assertThat(result(project.play(project.engine().model("claude-haiku-4-5"), reply))
                        .bill()
                        .usd()
                        .orElseThrow())
                .isEqualByComparingTo("0.011");
    }

    @Test
    void aModelCanBeCalledWithoutStreaming() {
        List<Event> events = project.play(
                project.engine().settings("{\"streaming\":false}"),
                Answer.call("Glob", "pattern", "*"),
                Answer.text("whole"));
        assertThat(result(events).text()).isEqualTo("whole");
        assertThat(project.model().lastRequest().body().path("stream").asBoolean(false))
                .isFalse();
    }

    private static List<String> blockTypes(Request request, int message) {
        return Json.list(
                request.body().at("/messages/" + message + "/content"),
                block -> block.path("type").asString());
    }
}
