package dev.gyre.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ScriptedModelTest {
    @AutoClose
    private final ScriptedModel model = ScriptedModel.start();

    @AutoClose
    private final Client client = new Client(model);

    @Test
    void playsTheScriptAndThenSaysDone() throws Exception {
        Answer read = Answer.call("Read", "file_path", Path.of("/a b"), "limit", 3);
        model.reply(read);

        JsonNode first = client.reply("");
        JsonNode second = client.reply(
                "'messages':[%s,{'role':'assistant','content':%s},{'role':'user','content':[{'type':'tool_result','tool_use_id':'%s','content':'one\\ntwo'}]}]"
                        .formatted(Client.HELLO, first.get("content"), read.callId()));

        assertThat(first.at("/content/0/input")).isEqualTo(Client.parse("{'file_path':'/a b','limit':3}"));
        assertThat(first.path("stop_reason").asString()).isEqualTo("tool_use");
        assertThat(second.at("/content/0/text").asString()).isEqualTo("done");
        assertThat(model.lastRequest().resultOf(read).text()).isEqualTo("one\ntwo");
        assertThat(model.lastRequest().contains("one\ntwo")).isTrue();
    }

    @Test
    void writesATypedAnswerAsAModelWould() throws Exception {
        record Review(List<Path> files, Optional<String> summary, Optional<String> advice) {}
        model.reply(Answer.typed(new Review(List.of(Path.of("src/A.java")), Optional.of("Fine."), Optional.empty())));

        JsonNode call = client.reply("").at("/content/0");

        assertThat(call.path("name").asString()).isEqualTo("StructuredOutput");
        assertThat(call.path("input")).isEqualTo(Client.parse("{'files':['src/A.java'],'summary':'Fine.'}"));
    }

    @Test
    void streamsInPiecesThatKeepCharactersWhole() throws Exception {
        model.reply(Answer.text("a😀b").pieces(2).usage(7, 9).cacheUsage(1, 2, 3));

        List<JsonNode> events = client.lines()
                .filter(line -> line.startsWith("data: "))
                .map(line -> Wire.MAPPER.readTree(line.substring(6)))
                .toList();

        assertThat(events)
                .extracting(Wire::type)
                .containsExactly(
                        "message_start",
                        "content_block_start",
                        "content_block_delta",
                        "content_block_delta",
                        "content_block_stop",
                        "message_delta",
                        "message_stop");
        assertThat(events.get(2).at("/delta/text").asString()).isEqualTo("a😀");
        assertThat(events.getFirst()
                        .at("/message/usage/cache_creation/ephemeral_1h_input_tokens")
                        .asInt())
                .isEqualTo(3);
        assertThat(events.get(5).at("/usage/output_tokens").asInt()).isEqualTo(9);
    }

    @Test
    void sendsWhatCameBeforeAWait() throws Exception {
        CountDownLatch seen = new CountDownLatch(1);
        model.reply(Answer.of(Part.text("early"), Part.waitFor(seen), Part.text("late")));

        Iterator<String> deltas =
                client.lines().filter(line -> line.contains("text_delta")).iterator();

        assertThat(deltas.next()).contains("early");
        seen.countDown();
        assertThat(deltas.next()).contains("late");
    }

    @Test
    void breaksStreamsOnRequest() throws Exception {
        Answer answer = Answer.text("hello");
        model.reply(answer.overloadAfter(3), answer.endAfter(3), answer.cutAfter(3));

        assertThat(client.send("'stream':true").body())
                .contains("hello", "overloaded_error")
                .doesNotContain("message_stop");
        assertThat(client.send("'stream':true").body()).contains("hello").doesNotContain("message_stop");
        assertThatThrownBy(() -> client.send("'stream':true")).isInstanceOf(IOException.class);
    }

    @Test
    void closingEndsAStalledStream() throws Exception {
        model.reply(Answer.text("hello").stallAfter(1));
        Stream<String> lines = client.lines();

        model.close();

        assertThatThrownBy(lines::toList).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void givesErrorsWithHeaders() throws Exception {
        model.reply(Answer.error(429, "rate_limit_error", "Slow down").header("retry-after", "2"));

        var response = client.send("");

        assertThat(response.statusCode()).isEqualTo(429);
        assertThat(response.headers().firstValue("retry-after")).contains("2");
        assertThat(response.body()).contains("rate_limit_error", "Slow down");
    }

    @Test
    void overflowAndTokenCountsUseUpNoAnswer() throws Exception {
        model.window(100).reply(Answer.text("kept"));

        assertThat(client.send("'system':'" + "x".repeat(1000) + "'").body()).contains("prompt is too long");
        assertThat(client.post(
                                "/v1/messages/count_tokens",
                                Wire.json(Client.parse("{'model':'m','messages':[" + Client.HELLO + "]}")))
                        .body())
                .contains("input_tokens");
        assertThat(client.send("").body()).contains("kept");
    }

    @Test
    void closingReportsBrokenRulesAndFailedScripts() throws Exception {
        ScriptedModel offended = ScriptedModel.start();
        ScriptedModel failing = ScriptedModel.start().replyWith(request -> {
            throw new AssertionError("not what I expected");
        });
        try (Client first = new Client(offended);
                Client second = new Client(failing)) {
            first.send("'temperature':1");
            second.send("");
        }

        assertThatThrownBy(offended::close).isInstanceOf(AssertionError.class).hasMessageContaining("temperature");
        assertThatThrownBy(failing::close)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("not what I expected");
    }

    @Test
    void holdsAThousandRequestsAtOnce() throws Exception {
        CountDownLatch allArrived = new CountDownLatch(1000);
        model.keepNoRequests().replyWith(request -> {
            allArrived.countDown();
            return Answer.of(Part.waitFor(allArrived), Part.text("together"));
        });
        Callable<String> ask = () -> client.send("'stream':true").body();

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(threads.invokeAll(Collections.nCopies(1000, ask)))
                    .allMatch(reply -> reply.resultNow().contains("together"));
        }
        assertThat(model.requestCount()).isEqualTo(1000);
        assertThat(model.requests()).isEmpty();
    }
}
