package dev.gyre.internal.cloud;

import static dev.gyre.internal.cloud.Host.greet;
import static dev.gyre.internal.cloud.Host.request;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.cost.Charge;
import dev.gyre.cost.Prices;
import dev.gyre.cost.Usage;
import dev.gyre.event.Result;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelException.Kind;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import dev.gyre.model.StreamEvent;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.testkit.ScriptedModel;
import dev.gyre.testkit.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every adapter must do. It lives in this module because only here are all of them on the class path. */
@ParameterizedClass
@FieldSource("MODELS")
class ModelContractTest {
    static final List<String> MODELS = List.of(
            "claude-opus-5-6",
            "openai/gpt-6.2-sol",
            "compat/scripted",
            "vllm/scripted",
            "ollama/scripted",
            "openrouter/scripted",
            "deepseek/deepseek-flash",
            "gemini/gemini-3.8-flash",
            "bedrock/opus",
            "vertex/opus",
            "foundry/opus");

    private static final String PNG =
            "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
    private static final Message HELLO = Message.user("Hello");

    private final String name;

    @TempDir
    Path folder;

    private Host host;
    private ScriptedModel server;
    private Model model;

    ModelContractTest(String name) {
        this.name = name;
    }

    @BeforeEach
    void start() {
        host = new Host(folder);
        server = host.server;
        model = host.open(name);
    }

    @AfterEach
    void stop() {
        host.close();
    }

    @Test
    void streamsTextAsEventsOfTheMessagesApi() throws ModelException {
        server.reply(Answer.text("Grüße, 世界 🙂\nand \"more\"").pieces(3));
        Recorder recorder = new Recorder();

        Reply reply = model.send(request(true, HELLO), recorder);

        assertThat(Message.textOf(reply.content())).isEqualTo("Grüße, 世界 🙂\nand \"more\"");
        assertThat(reply.stopReason()).isEqualTo(StopReason.END_TURN);
        assertThat(recorder.events.stream().map(StreamEvent::text).collect(joining()))
                .isEqualTo(Message.textOf(reply.content()));
        assertThat(recorder.events.stream()
                        .map(event -> Json.text(Json.parse(event.json()), "type"))
                        .distinct())
                .containsExactly(
                        "message_start",
                        "content_block_start",
                        "content_block_delta",
                        "content_block_stop",
                        "message_delta",
                        "message_stop");
        assertThat(server.lastRequest().system()).isEqualTo("Be brief.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void carriesReasoningCallsAndResultsIntoTheNextRequest(boolean stream) throws ModelException {
        Part.Call first = Part.call("Look", "at", "a");
        Part.Call second = Part.call("Look");
        server.reply(Answer.of(Part.thinking("Let me ponder."), Part.text("Looking."), first, second)
                .pieces(4));
        Recorder recorder = new Recorder();

        Reply reply = model.send(request(stream, HELLO), recorder);
        model.send(
                request(
                        stream,
                        HELLO,
                        assistant(reply),
                        user(
                                new Block.ToolResult(
                                        first.id(),
                                        List.of(Block.text("seen"), new Block.Image("image/png", PNG)),
                                        false),
                                new Block.ToolResult(second.id(), List.of(Block.text("Error: blind")), true),
                                Block.text("Go on"))),
                Model.Listener.NONE);

        assertThat(reply.stopReason()).isEqualTo(StopReason.TOOL_USE);
        assertThat(recorder.calls).isEqualTo(assistant(reply).blocks(Block.ToolCall.class));
        assertThat(recorder.calls).extracting(call -> call.input().toString()).containsExactly("{\"at\":\"a\"}", "{}");
        Request next = server.lastRequest();
        assertThat(next.resultOf(first).text()).startsWith("seen");
        assertThat(next.resultOf(second).isError()).isTrue();
        assertThat(next.contains(PNG)).isTrue();
        assertThat(next.contains("Let me ponder.")).isEqualTo(!name.startsWith("gemini/"));
    }

    @Test
    void announcesACallBeforeTheReplyEnds() throws ModelException {
        CountDownLatch announced = new CountDownLatch(1);
        server.reply(Answer.of(Part.call("Look", "at", "a"), Part.call("Look", "at", "b"), Part.waitFor(announced)));

        Reply reply = model.send(request(true, HELLO), new Model.Listener() {
            @Override
            public void call(Block.ToolCall call) {
                announced.countDown();
            }
        });

        assertThat(reply.content()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"at\": \"half of a pa", ""})
    void neverAnnouncesACallThatWasCutOff(String input) throws ModelException {
        Part.Call cut = Part.rawCall("Look", input);
        server.reply(Answer.of(cut).stop("max_tokens"));
        Recorder recorder = new Recorder();

        Reply reply = model.send(request(true, HELLO), recorder);

        assertThat(reply.stopReason()).isEqualTo(StopReason.MAX_TOKENS);
        assertThat(reply.brokenCalls()).containsExactly(cut.id());
        assertThat(recorder.calls).isEmpty();
    }

    @Test
    void countsCachedTokensApartFromOtherInput() throws ModelException {
        server.reply(Answer.text("ok").usage(100, 20).cacheUsage(900, 0, 0));

        Reply reply = greet(model);

        assertThat(reply.usage())
                .isEqualTo(
                        name.startsWith("ollama/")
                                ? new Usage(1000, 20, 0, 0, 0, 0)
                                : new Usage(100, 20, 900, 0, 0, 0));
        Prices prices = model.info().prices();
        assertThat(reply.charges())
                .containsExactly(new Charge(
                        model.info().name(), reply.usage(), prices == null ? null : prices.costOf(reply.usage())));
    }

    @Test
    void takesAHistoryFromAnotherProvider() throws ModelException {
        Block.Extras extras = new Block.Extras("other", Json.object().put("foreign", "FOREIGN"));
        String id = "functions.Look:0|" + "x".repeat(60);
        Message calling = new Message(
                "1",
                Role.ASSISTANT,
                List.of(
                        new Block.Thinking("other", "FOREIGN", "FOREIGN"),
                        new Block.Text("Looking", extras),
                        new Block.ToolCall(id, "Look", Json.object().put("at", "lone \ud83d"), extras)),
                false);
        Message unreadable = new Message(
                "2",
                Role.ASSISTANT,
                List.of(new Block.Native("other", Json.object().put("type", "FOREIGN"), false)),
                false);

        model.send(
                request(
                        true,
                        HELLO,
                        calling,
                        user(new Block.ToolResult(id, List.of(Block.text("seen")), false)),
                        unreadable,
                        Message.user("And?")),
                Model.Listener.NONE);

        assertThat(server.lastRequest().contains("FOREIGN")).isFalse();
        assertThat(server.lastRequest().contains("lone \ufffd")).isTrue();
        assertThat(server.lastRequest().results().values())
                .extracting(ToolResult::text)
                .containsExactly("seen");
    }

    @Test
    void reportsAPromptThatDoesNotFit() {
        server.window(2000);

        assertThat(failure(request(true, Message.user("word ".repeat(4000)))).kind())
                .isEqualTo(Kind.PROMPT_TOO_LONG);
    }

    @Test
    void tellsPassingFailuresFromLastingOnes() {
        server.reply(
                Answer.error(429, "rate_limit_error", "Slow down").header("retry-after", "7"),
                Answer.error(400, "invalid_request_error", "No such thing"),
                Answer.text("one two").pieces(1).overloadAfter(3),
                Answer.text("one two").pieces(1).cutAfter(3),
                Answer.text("one two").pieces(1).endAfter(3));

        List<ModelException> failures =
                Stream.generate(() -> failure(request(true, HELLO))).limit(5).toList();

        assertThat(failures)
                .extracting(ModelException::kind)
                .containsExactly(
                        Kind.RATE_LIMIT, Kind.INVALID_REQUEST, Kind.OVERLOADED, Kind.CONNECTION, Kind.CONNECTION);
        assertThat(failures).extracting(ModelException::retryable).containsExactly(true, false, true, true, true);
        assertThat(failures.get(0).retryAfter()).isEqualTo(Duration.ofSeconds(7));
        assertThat(failures.get(1)).hasMessage("API error 400: No such thing");
    }

    @Test
    void endsAtAnInterrupt() {
        server.reply(Answer.text("one two").pieces(1).stallAfter(4));
        Recorder interrupter = new Recorder() {
            @Override
            public void event(StreamEvent event) {
                Thread.currentThread().interrupt();
            }
        };

        ModelException failure =
                catchThrowableOfType(ModelException.class, () -> model.send(request(true, HELLO), interrupter));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure.kind()).isEqualTo(Kind.INTERRUPTED);
    }

    @Test
    void runsAToolInAConversationThatMovesToClaudeAndBack() throws IOException {
        Path file = Files.writeString(folder.resolve("a.txt"), "CONTENT");
        server.replyWith(request -> request.lastUserText().contains("Read it")
                ? Answer.of(Part.thinking("I will read."), Part.call("Read", "file_path", file))
                : Answer.of(Part.thinking("I have read."), Part.text("Read.")));

        try (Gyre gyre = Gyre.builder().environment(host.environment).build();
                QueryEngine engine =
                        gyre.engine(folder).bare().builtInTools("Read").open()) {
            for (String next : List.of(host.select(name), "sonnet", host.select(name))) {
                engine.setModel(next);
                Result result = engine.submitMessage("Read it").result();
                assertThat(result.errors()).isEmpty();
                assertThat(result.text()).isEqualTo("Read.");
            }
        }

        assertThat(server.requestCount()).isEqualTo(6);
        assertThat(server.lastRequest().results()).hasSize(3);
        assertThat(server.lastRequest().contains("CONTENT")).isTrue();
    }

    private ModelException failure(ModelRequest request) {
        return catchThrowableOfType(ModelException.class, () -> model.send(request, Model.Listener.NONE));
    }

    private static Message assistant(Reply reply) {
        return new Message(reply.id(), Role.ASSISTANT, reply.content(), false);
    }

    private static Message user(Block... blocks) {
        return new Message(Ids.next(), Role.USER, List.of(blocks), false);
    }

    private static class Recorder implements Model.Listener {
        final List<StreamEvent> events = new ArrayList<>();
        final List<Block.ToolCall> calls = new ArrayList<>();

        @Override
        public boolean wantsEvents() {
            return true;
        }

        @Override
        public void event(StreamEvent event) {
            events.add(event);
        }

        @Override
        public void call(Block.ToolCall call) {
            calls.add(call);
        }
    }
}
