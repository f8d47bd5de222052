package dev.gyre.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import dev.gyre.cli.testing.Host;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class HostModeTest {
    private static final String USER = "{'type':'user','uuid':'%s','message':{'role':'user','content':'%s'}}";
    private static final String REQUEST = "{'type':'control_request','request_id':'%s','request':%s}";

    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void eachPromptGetsAResultEvenIfTheInputEndsAtOnce() throws Exception {
        cli.model().reply(Answer.text("ONE"), Answer.text("TWO"));
        try (Host host = start()) {
            host.send(USER + "\n" + USER, "a", "first", "b", "second");
            assertThat(results(host.finish()))
                    .map(result -> result.path("result").asString())
                    .containsExactly("ONE", "TWO");
            assertThat(host.status()).isZero();
        }
    }

    @Test
    void aPermissionRequestWaitsForTheHostWhateverElseHappensMeanwhile() throws Exception {
        cli.model().reply(Answer.call("Bash", "command", "touch a"), Answer.call("Bash", "command", "touch a b"));
        try (Host host = start("--settings", "{\"idleTimeoutMs\":1000}")) {
            host.send(USER, "a", "go");
            JsonNode question = host.await("/request/subtype", "can_use_tool");
            Thread.sleep(2000); // past the only time limit of a turn that is not a tool's
            assertThat(request(host, "{'subtype':'get_context_usage'}")
                            .at("/response/maxTokens")
                            .asInt())
                    .isEqualTo(1_000_000);
            assertThat(cli.path("a")).doesNotExist();

            host.send(
                    "{'type':'control_response','response':{'subtype':'success','request_id':%s,'response':{'behavior':'allow','updatedPermissions':"
                            + "[{'type':'addRules','behavior':'allow','destination':'session','rules':[{'toolName':'Bash','ruleContent':'touch *'}]}]}}}",
                    question.path("request_id"));
            assertThat(host.await("/type", "result").path("permission_denials")).isEmpty();
            assertThat(cli.path("b")).exists();
        }
    }

    @Test
    void closingTheInputDeniesAnOpenRequestOnceAndEndsTheRun() throws Exception {
        cli.model().replyWith(request -> Answer.call("Bash", "command", "touch a"));
        try (Host host = start()) {
            host.send(USER, "a", "go");
            host.await("/request/subtype", "can_use_tool");
            assertThat(results(host.finish()))
                    .singleElement()
                    .satisfies(result ->
                            assertThat(result.path("permission_denials")).hasSize(1));
            assertThat(cli.model().requestCount()).isOne();
            assertThat(cli.path("a")).doesNotExist();
        }
    }

    @Test
    void anInterruptBeforeTheFirstEventStopsTheTurn() throws Exception {
        cli.model().replyWith(request -> Answer.of(Part.waitFor(new CountDownLatch(1))));
        try (Host host = start()) {
            host.send(USER + "\n" + REQUEST, "a", "go", "r", "{\"subtype\":\"interrupt\"}");
            assertThat(host.await("/type", "result").path("terminal_reason").asString())
                    .isEqualTo("aborted_streaming");
        }
    }

    @Test
    void anInterruptWithdrawsTheOpenQuestionAndAQueuedPromptCanBeCancelled() throws Exception {
        cli.model().reply(Answer.call("Bash", "command", "touch a"));
        try (Host host = start()) {
            host.send(USER + "\n" + USER, "a", "go", "b", "NEVER");
            String question = host.await("/request/subtype", "can_use_tool")
                    .path("request_id")
                    .asString();
            assertThat(request(host, "{'subtype':'cancel_async_message','message_uuid':'b'}")
                            .at("/response/cancelled")
                            .asBoolean())
                    .isTrue();
            host.send(REQUEST, "r", "{\"subtype\":\"interrupt\"}");
            assertThat(host.await("/type", "control_cancel_request")
                            .path("request_id")
                            .asString())
                    .isEqualTo(question);
            host.finish();
            assertThat(cli.model().requestCount()).isOne();
        }
    }

    @Test
    void badLinesAndUnknownRequestsGetErrorsAndLoseNothing() throws Exception {
        try (Host host = start()) {
            host.send("\uFEFF{'type':'keep_alive'}\r\n\n{'type':'user',");
            assertThat(host.await("/topic", "bad_input").path("message").asString())
                    .contains("Line 3");
            host.send("x".repeat(65 * 1024 * 1024));
            assertThat(host.await("/topic", "bad_input").path("message").asString())
                    .contains("64 MB");
            assertThat(request(host, "{'subtype':'teleport'}").path("error").asString())
                    .contains("teleport");
            assertThat(request(host, "{'subtype':'set_permission_mode','mode':'sideways'}")
                            .path("error")
                            .asString())
                    .contains("sideways");

            host.send(USER, "a", "still here");
            assertThat(host.await("/type", "result").path("result").asString()).isEqualTo("done");
        }
    }

    @Test
    void anEngineThatCannotOpenAnswersInitializeAndExits() throws Exception {
        try (Host host = start("--resume=none")) {
            assertThat(request(host, "{'subtype':'initialize'}").path("error").asString())
                    .contains("no stored session");
            assertThat(host.status()).isOne();
        }
    }

    @Test
    void optionsThatComeTooLateAreRefused() throws Exception {
        try (Host host = start()) {
            host.send(USER, "a", "go");
            host.await("/type", "result");

            assertThat(request(host, "{'subtype':'initialize','hooks':{'PreToolUse':[{'hookCallbackIds':['guard']}]}}")
                            .path("error")
                            .asString())
                    .contains("must be the first message");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubagentsTextIsForwardedOnlyOnRequest(boolean forward) throws Exception {
        cli.model()
                .reply(
                        Answer.call("Agent", "description", "Look", "prompt", "Look around"),
                        Answer.of(Part.text("ASIDE"), Part.call("Glob", "pattern", "*")));
        try (Host host = start()) {
            request(host, "{'subtype':'initialize','forwardSubagentText':" + forward + "}");
            host.send(USER, "a", "go");

            List<String> nested = host.finish().stream()
                    .filter(line -> line.path("parent_tool_use_id").isString())
                    .map(line -> line.at("/message/content/0/type").asString(""))
                    .toList();
            assertThat(nested).contains("tool_use", "tool_result");
            assertThat(nested.contains("text")).isEqualTo(forward);
        }
    }

    @Test
    void rewindAndDiffWorkAsCommandsAndAsARequest() throws Exception {
        cli.model().reply(Answer.call("Write", "file_path", cli.path("a"), "content", "NEW\n"));
        try (Host host = start("--allowedTools", "Edit")) {
            host.send(USER + "\n" + USER, "a", "write it", "b", "/diff");
            host.await("/type", "result");
            assertThat(host.await("/type", "result").path("result").asString()).contains("+NEW");
            assertThat(request(host, "{'subtype':'rewind_files','user_message_id':'a','dry_run':true}")
                            .at("/response/filesChanged"))
                    .hasSize(1);
            assertThat(cli.path("a")).exists();

            host.send(USER + "\n" + USER, "c", "/rewind 1", "d", "afresh");
            host.finish();
            assertThat(cli.path("a")).doesNotExist();
            assertThat(cli.model().lastRequest().contains("write it")).isFalse();
        }
    }

    private Host start(String... more) throws IOException {
        return new Host(
                cli,
                Stream.concat(
                                Stream.of(
                                        "--input-format=stream-json",
                                        "--output-format=stream-json",
                                        "--verbose",
                                        "--permission-prompt-tool=stdio"),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    private static JsonNode request(Host host, String request) throws IOException {
        String id = UUID.randomUUID().toString();
        host.send(REQUEST, id, request.replace('\'', '"'));
        return host.await("/response/request_id", id).path("response");
    }

    private static List<JsonNode> results(List<JsonNode> lines) {
        return lines.stream()
                .filter(line -> line.path("type").asString().equals("result"))
                .toList();
    }
}
