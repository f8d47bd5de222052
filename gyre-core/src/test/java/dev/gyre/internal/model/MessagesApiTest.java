package dev.gyre.internal.model;

import static dev.gyre.internal.model.Caller.assistant;
import static dev.gyre.internal.model.Caller.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.cost.Bill;
import dev.gyre.cost.Usage;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.ToolSpec;
import dev.gyre.model.Effort;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelException.Kind;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import dev.gyre.model.Thinking;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class MessagesApiTest {
    @AutoClose
    final Caller caller = new Caller();

    private final ScriptedModel server = caller.server;

    @Test
    void readsAllThatWasSentBeforeFromTheCacheHoweverWideAStepIs() throws ModelException {
        caller.system = List.of("A rule. ".repeat(400), "Context.");
        server.replyWith(request -> Answer.of(IntStream.range(0, 30)
                .boxed()
                .flatMap(i -> Stream.of(Part.text("Next."), Part.call("Look", "at", i)))
                .toArray(Part[]::new)));
        Model model = caller.open("opus");
        List<Message> history = new ArrayList<>(List.of(Message.user("Go")));
        long previous = 0;

        for (int step = 0; step < 5; step++) {
            Reply reply = caller.send(model, history);
            assertThat(reply.usage().cacheRead()).isEqualTo(previous);
            assertThat(reply.usage().input()).isZero();
            previous = reply.usage().prompt();
            Collections.addAll(history, assistant(reply), results(reply, Block.text("seen")));
        }
    }

    @Test
    void marksNothingWhenCachingIsOff() throws ModelException {
        caller.caching = ModelOptions.Caching.OFF;
        caller.greet("opus");

        assertThat(caller.sent().toString()).doesNotContain("cache_control");
    }

    @Test
    void sendsEveryKindOfReplyBlockBackUnchanged() throws ModelException {
        caller.webSearch = true;
        String search =
                "{\"type\":\"server_tool_use\",\"id\":\"srvtoolu_1\",\"name\":\"web_search\",\"input\":{\"query\":\"q\"}}";
        String found = "{\"type\":\"web_search_tool_result\",\"tool_use_id\":\"srvtoolu_1\",\"content\":[]}";
        server.reply(Answer.of(
                Part.thinking(""),
                Part.redactedThinking("secret"),
                Part.block(search),
                Part.block(found),
                Part.call("Look")));
        Model model = caller.open("opus");
        Message hello = Message.user("Hello");

        Reply reply = caller.send(model, List.of(hello));
        caller.send(model, List.of(hello, assistant(reply), results(reply, Block.text("seen"))));

        JsonNode resent = caller.sent().at("/messages/1/content");
        assertThat(resent)
                .extracting(block -> Json.text(block, "type"))
                .containsExactly(
                        "thinking", "redacted_thinking", "server_tool_use", "web_search_tool_result", "tool_use");
        assertThat(List.of(resent.get(2), resent.get(3))).containsExactly(Json.parse(search), Json.parse(found));
        assertThat(caller.sent().at("/tools/1/name").asString()).isEqualTo("web_search");
    }

    @Test
    void asksEachModelOnlyForWhatItAccepts() throws ModelException {
        caller.fast = true;
        caller.taskBudget = new ModelOptions.TaskBudget(50_000, 100L);
        List<String> names = caller.models.catalogue(caller.workspace(), ModelSettings.NONE).stream()
                .map(ModelInfo::name)
                .filter(name -> name.startsWith("claude-"))
                .toList();
        for (String name : names) {
            for (Thinking thinking :
                    List.of(Thinking.ADAPTIVE, Thinking.DISABLED, Thinking.budget(5), Thinking.budget(99_999))) {
                for (Effort effort : Arrays.asList(null, Effort.LOW, Effort.XHIGH, Effort.MAX)) {
                    caller.thinking = thinking;
                    caller.effort = effort;
                    caller.greet(name);
                }
            }
        }

        assertThat(server.requestCount()).isGreaterThan(200);
        assertThat(server.violations()).isEmpty();
    }

    @Test
    void asksForReadableThinkingAndForABudgetOnlyAtTheStartOfATurn() throws ModelException {
        server.reply(Answer.call("Look"));
        Reply unthinking = caller.greet("opus");
        assertThat(caller.sent().path("thinking").toString())
                .isEqualTo("{\"type\":\"adaptive\",\"display\":\"summarized\"}");

        caller.thinking = Thinking.budget(1500);
        caller.greet("claude-haiku-4-5");
        assertThat(caller.sent().at("/thinking/budget_tokens").asInt()).isEqualTo(1500);

        caller.send(
                caller.open("claude-haiku-4-5"),
                List.of(Message.user("Hello"), assistant(unthinking), results(unthinking, Block.text("seen"))));
        assertThat(caller.sent().has("thinking")).isFalse();
    }

    @Test
    void defersToolsOnlyWhereTheModelCan() throws ModelException {
        caller.tools = List.of(Caller.LOOK, new ToolSpec("Rare", "Seldom needed.", Caller.LOOK.inputSchema(), true));
        server.reply(Answer.call("Look"));
        Reply reply = caller.greet("opus");
        Block reference = new Block.Native(
                "anthropic", Json.object().put("type", "tool_reference").put("tool_name", "Rare"), false);
        List<Message> history = List.of(Message.user("Hello"), assistant(reply), results(reply, reference));

        caller.send(caller.open("opus"), history);
        assertThat(caller.sent().toString()).contains("defer_loading", "tool_reference");

        caller.send(caller.open("claude-next-9"), history);
        assertThat(caller.sent().toString())
                .doesNotContain("defer_loading", "tool_reference")
                .contains("The tool Rare is available.");

        caller.tools = List.of(Caller.LOOK);
        caller.send(caller.open("opus"), history);
        assertThat(caller.sent().toString())
                .doesNotContain("tool_reference")
                .contains("The tool Rare is not available.");
    }

    @Test
    void flattensAlternativesAtTheRootOfASchema() throws ModelException {
        caller.tools = List.of(ToolSpec.of(
                "Either",
                "One or the other.",
                "{\"oneOf\": [{\"properties\": {\"a\": {}}}, {\"properties\": {\"b\": {}}}]}"));
        caller.greet("opus");

        assertThat(caller.sent().at("/tools/0/input_schema").toString())
                .isEqualTo("{\"type\":\"object\",\"properties\":{\"a\":{},\"b\":{}}}");
    }

    @ParameterizedTest
    @EnumSource(StopReason.class)
    void knowsEveryStopReason(StopReason reason) throws ModelException {
        server.reply(Answer.text("x").stop(reason == StopReason.UNKNOWN ? "brand_new" : Names.of(reason)));

        Reply reply = caller.greet("opus");

        assertThat(reply.stopReason()).isEqualTo(reason);
        assertThat(reply.stopDetail()).isEqualTo(reason == StopReason.UNKNOWN ? "brand_new" : null);
    }

    @Test
    void pricesCumulativeUsageOnceAndExactly() throws ModelException {
        server.reply(Answer.of(Part.text("a"), Part.text("b"), Part.text("c"))
                .usage(1000, 200)
                .cacheUsage(10_000, 0, 4000)
                .interimOutput(50, 120));

        assertThat(cost(caller.greet("claude-haiku-4-5-20251001"))).isEqualByComparingTo("0.011");
    }

    @Test
    void pricesALongPromptAtItsTier() throws ModelException {
        server.reply(
                Answer.text("a").usage(100_000, 0), Answer.text("b").usage(1, 0).cacheUsage(100_000, 0, 0));

        assertThat(cost(caller.greet("haiku"))).isEqualByComparingTo("0.01");
        assertThat(cost(caller.greet("haiku"))).isEqualByComparingTo("0.0050005");
    }

    @Test
    void pricesFastModeAsItWasServed() throws ModelException {
        caller.fast = true;
        Answer answer = Answer.text("a").usage(1_000_000, 0);
        server.reply(
                answer.usage("{\"speed\": \"fast\"}"),
                answer.usage("{\"speed\": \"standard\", \"server_tool_use\": {\"web_search_requests\": 3}}"));

        assertThat(cost(caller.greet("claude-opus-5"))).isEqualByComparingTo("10");
        assertThat(cost(caller.greet("claude-opus-5"))).isEqualByComparingTo("5.03");
    }

    @Test
    void pricesEachIterationAtItsOwnModelsRates() throws ModelException {
        caller.advisor = "opus";
        server.reply(Answer.text("a").usage(3000, 30).usage("""
                {"iterations": [{"type": "message", "input_tokens": 1000, "output_tokens": 10},
                  {"type": "advisor_message", "model": "claude-opus-5-6", "input_tokens": 500, "output_tokens": 100},
                  {"type": "compaction", "input_tokens": 4000, "output_tokens": 0},
                  {"type": "message", "input_tokens": 2000, "output_tokens": 20}]}"""));

        Reply reply = caller.greet("sonnet");

        assertThat(reply.usage()).isEqualTo(new Usage(2000, 20, 0, 0, 0, 0));
        assertThat(reply.charges())
                .extracting(charge -> charge.model() + " " + charge.usd().stripTrailingZeros())
                .containsExactly("claude-sonnet-5-6 0.0143", "claude-opus-5-6 0.004");
    }

    @Test
    void billsAnAttemptThatFailedAfterItBegan() {
        server.reply(Answer.text("some text").usage(5000, 99).overloadAfter(3));

        assertThat(caller.failure("opus").charges())
                .singleElement()
                .extracting(charge -> charge.usage().input())
                .isEqualTo(5000L);
    }

    @Test
    void asksTheKeyHelperOnceAndAgainAfterARefusal() throws ModelException {
        AtomicInteger calls = new AtomicInteger();
        caller.environment.remove("ANTHROPIC_API_KEY");
        caller.keyHelper = () -> "helper-key-" + calls.incrementAndGet() + "\n";
        Answer refusal = Answer.error(401, "authentication_error", "helper-key-3 is no good");
        server.reply(Answer.text("a"), refusal, Answer.text("b"), refusal, refusal);
        Model model = caller.open("opus");
        model.requireReady();
        assertThat(calls).hasValue(0);
        List<Message> hello = List.of(Message.user("Hello"));

        caller.send(model, hello);
        caller.send(model, hello);
        assertThatThrownBy(() -> caller.send(model, hello))
                .hasMessage("API error 401: [hidden] is no good. Check apiKeyHelper.");

        assertThat(server.requests())
                .extracting(request -> request.headers().get("x-api-key"))
                .containsExactly("helper-key-1", "helper-key-1", "helper-key-2", "helper-key-2", "helper-key-3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            400 | prompt is too long: 213462 tokens > 200000 maximum | PROMPT_TOO_LONG | 213462 | 200000
            400 | input length and `max_tokens` exceed context limit: 188240 + 21333 > 200000 | PROMPT_TOO_LONG | 188240 | 200000
            500 | request (9000 tokens) exceeds the available context size (4096 tokens) | PROMPT_TOO_LONG | 9000 | 4096
            400 | The input token count (9000) exceeds the maximum number of tokens allowed (4096) | PROMPT_TOO_LONG | 9000 | 4096
            400 | maximum context length is 4096 tokens. However, you requested 5000 tokens (3000 in the messages, 2000 in the completion) | PROMPT_TOO_LONG | 3000 | 4096
            400 | maximum context length is 4096 tokens. However, your prompt contains at least 2097 input tokens | PROMPT_TOO_LONG | 0 | 4096
            413 | Too many bytes | PROMPT_TOO_LONG | 0 | 0
            400 | messages.1.content.0: Invalid `signature` in `thinking` block | REASONING_REJECTED | 0 | 0
            400 | messages.0.content.1.image.source.base64: Could not process it | MEDIA_REJECTED | 0 | 0
            400 | The PDF specified is password protected. | MEDIA_REJECTED | 0 | 0
            400 | tools.3.custom.input_schema: JSON schema of make_image is invalid | INVALID_REQUEST | 0 | 0
            400 | Your credit balance is too low | BILLING_ERROR | 0 | 0
            429 | enforced_spend_limit_reached | BILLING_ERROR | 0 | 0
            403 | Forbidden | AUTHENTICATION_FAILED | 0 | 0
            404 | model: nonesuch | MODEL_NOT_FOUND | 0 | 0
            409 | Conflict | SERVER_ERROR | 0 | 0
            529 | Overloaded | OVERLOADED | 0 | 0
            """)
    void classifiesErrors(int status, String message, Kind kind, long prompt, long window) {
        server.reply(Answer.error(status, "some_error", message));

        ModelException failure = caller.failure("opus");

        assertThat(failure).hasMessageContaining(message);
        assertThat(List.of(failure.kind(), failure.status(), failure.overflow()))
                .containsExactly(kind, status, new ModelException.Overflow(prompt, window));
    }

    @Test
    void followsTheServersWordOnRetrying() {
        Answer error = Answer.error(500, "api_error", "Oops");
        server.reply(
                error.header("x-should-retry", "false"),
                error.header("retry-after-ms", "1500").header("retry-after", "9"),
                error.header("retry-after", "Fri, 1 Jan 2100 00:00:00 GMT"));

        assertThat(caller.failure("opus").retryable()).isFalse();
        assertThat(caller.failure("opus").retryAfter()).isEqualTo(Duration.ofMillis(1500));
        assertThat(caller.failure("opus").retryAfter()).isGreaterThan(Duration.ofDays(365));
    }

    private static BigDecimal cost(Reply reply) {
        return new Bill(reply.charges()).usd().orElseThrow();
    }
}
