package dev.gyre.cli.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import dev.gyre.cli.testing.Host;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Speaks the protocol line by line, so it needs no Node.js. */
@Timeout(30)
class AcpTest {
    private static final String UPDATE = "/params/update/sessionUpdate";

    @RegisterExtension
    final Cli cli = new Cli();

    private Host editor;
    private String session;

    @AfterEach
    void endInput() throws IOException {
        if (editor != null) {
            editor.close();
        }
    }

    @Test
    void badMessagesGetErrorsAndCostNothingElse() throws Exception {
        open();
        editor.send("{oops");
        editor.await("/error/code", "-32700");
        editor.send("[1]");
        editor.await("/error/code", "-32600");
        assertThat(errorCode("session/unknown", "{}")).isEqualTo(-32601);
        assertThat(errorCode("session/new", "{'cwd':'relative'}")).isEqualTo(-32602);
        assertThat(errorCode("session/prompt", "{'sessionId':'none','prompt':[]}"))
                .isEqualTo(-32002);
        assertThat(errorCode("session/prompt", inSession("'prompt':[{'type':'audio'}]")))
                .isEqualTo(-32602);
        assertThat(errorCode("session/set_mode", inSession("'modeId':'bypassPermissions'")))
                .isEqualTo(-32602);

        prompt("Hello");
        assertThat(stopReason()).isEqualTo("end_turn");
    }

    @Test
    void refusesFlagsThatChooseASession() {
        Cli.Outcome outcome = cli.run("acp", "--continue");

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("--continue", "the editor chooses");
    }

    @Test
    void flagsHoldForEachSession() throws Exception {
        cli.model().replyWith(request -> Answer.call("Glob", "pattern", "*"));
        open("--max-turns", "2", "--append-system-prompt", "Be brief.");
        prompt("Look around");

        assertThat(stopReason()).isEqualTo("max_turn_requests");
        assertThat(cli.model().lastRequest().system()).contains("Be brief.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'result':{'outcome':{'outcome':'selected','optionId':'made-up'}}",
                "'result':{'outcome':{'outcome':'cancelled','optionId':'0'}}",
                "'result':null",
                "'error':{'code':-32603,'message':'broken'}"
            })
    void onlyAnOfferedOptionAllows(String answer) throws Exception {
        cli.model().reply(Answer.call("Bash", "command", "touch made"));
        open();
        prompt("Make it");
        editor.send("{'id':%s,%s}", question().get("id"), answer.replace('\'', '"'));

        editor.await("/params/update/status", "failed");
        stopReason();
        assertThat(cli.path("made")).doesNotExist();
    }

    @Test
    void alwaysAllowSparesTheNextQuestion() throws Exception {
        cli.model()
                .reply(Answer.call("Bash", "command", "sh -e log.sh"), Answer.call("Bash", "command", "sh -e log.sh"));
        cli.write("log.sh", "echo ran >> log");
        open();
        prompt("Run it twice");
        choose(question(), "Always allow");

        assertThat(stopReason()).isEqualTo("end_turn");
        assertThat(cli.path("log")).hasContent("ran\nran\n");
    }

    @Test
    void aQuestionHidesNoPartOfAChangeWithoutSayingSo() throws Exception {
        String content = "harmless\rhidden\n" + "filler\n".repeat(100_000);
        cli.model().reply(Answer.call("Write", "file_path", cli.path("a.txt"), "content", content));
        open();
        prompt("Write");

        JsonNode shown = question().at("/params/toolCall/content");
        assertThat(shown.at("/0/newText").asString()).startsWith("harmless\rhidden\n");
        assertThat(shown.at("/1/content/text").asString()).contains("cut");
    }

    @Test
    void cancelWithdrawsAnOpenQuestion() throws Exception {
        cli.model().reply(write("a.txt"));
        open();
        prompt("Write");
        JsonNode question = question();
        assertThat(errorCode("session/prompt", inSession("'prompt':[{'type':'text','text':'More'}]")))
                .isEqualTo(-32600);
        editor.send("{'method':'$/cancel_request','params':{'requestId':'prompt'}}");

        assertThat(editor.await("/method", "$/cancel_request").at("/params/requestId"))
                .isEqualTo(question.get("id"));
        assertThat(stopReason()).isEqualTo("cancelled");
        assertThat(cli.path("a.txt")).doesNotExist();
    }

    @Test
    void cancelRightBehindItsPromptFindsTheTurn() throws Exception {
        cli.model().replyWith(request -> Answer.text("Never ends").stallAfter(1));
        open();
        prompt("Go");
        editor.send("{'method':'session/cancel','params':{'sessionId':'%s'}}", session);

        assertThat(stopReason()).isEqualTo("cancelled");
    }

    @Test
    void endOfInputEndsATurnThatWaitsForConsent() throws Exception {
        cli.model().reply(write("a.txt"));
        open();
        prompt("Write");
        question();
        request("session/list", "{}"); // the test's pipe would close if the interrupt met a write

        assertThat(editor.finish().getLast().at("/result/stopReason").asString())
                .isEqualTo("cancelled");
        assertThat(editor.status()).isZero();
    }

    @Test
    void approvingAPlanLeavesPlanMode() throws Exception {
        cli.model().reply(Answer.call("ExitPlanMode", "plan", "1. Write a.txt"), write("a.txt"));
        open("--permission-mode", "plan");
        prompt("Plan it");
        JsonNode question = question();
        assertThat(question.at("/params/toolCall/content/0/content/text").asString())
                .isEqualTo("1. Write a.txt");
        choose(question, "Go ahead, and accept edits");

        editor.await("/params/update/currentModeId", "acceptEdits");
        assertThat(stopReason()).isEqualTo("end_turn");
        assertThat(cli.path("a.txt")).hasContent("new");
    }

    @Test
    void theModelsQuestionIsAnsweredWithAButton() throws Exception {
        Part ask = Part.rawCall("AskUserQuestion", """
                {"questions":[{"question":"Which?","header":"Pick","multiSelect":false,"options":[
                {"label":"Tabs","description":"wide"},{"label":"Spaces","description":"narrow"}]}]}""");
        cli.model().reply(Answer.of(ask));
        open();
        prompt("Ask me");
        choose(question(), "Spaces");

        stopReason();
        assertThat(cli.model().lastRequest().contains("A: Spaces")).isTrue();
    }

    @Test
    void aFailedTurnIsTheErrorOfItsPrompt() throws Exception {
        cli.model().reply(Answer.error(400, "invalid_request_error", "No such luck"));
        open();
        prompt("Go");

        assertThat(editor.await("/id", "prompt").at("/error/message").asString())
                .contains("No such luck");
    }

    @Test
    void mentionsInAnEmbeddedFileAttachNothing() throws Exception {
        cli.write("private.txt", "hush-hush");
        open();
        request("session/prompt", inSession("""
                'prompt':[{'type':'resource','resource':{'uri':'file:///a%20b.md#L1','text':'See @private.txt'}}]"""));

        assertThat(cli.model().lastRequest().contains("/a b.md (L1)")).isTrue();
        assertThat(cli.model().lastRequest().contains("hush-hush")).isFalse();
    }

    @Test
    void aCommandAnswersWithoutTheModel() throws Exception {
        open();
        assertThat(editor.await(UPDATE, "available_commands_update").findValuesAsString("name"))
                .contains("help");
        prompt("/help");

        assertThat(editor.await(UPDATE, "agent_message_chunk").toString()).contains("/compact");
        assertThat(stopReason()).isEqualTo("end_turn");
        assertThat(cli.model().requestCount()).isZero();
    }

    private void open(String... flags) throws IOException {
        editor = new Host(cli, Stream.concat(Stream.of("acp"), Stream.of(flags)).toArray(String[]::new));
        request("initialize", "{'protocolVersion':1}");
        session = request("session/new", "{'cwd':'" + cli.folder() + "','mcpServers':[]}")
                .at("/result/sessionId")
                .asString();
    }

    private JsonNode request(String method, String params) throws IOException {
        editor.send("{'jsonrpc':'2.0','id':'request','method':'%s','params':%s}", method, params.replace('\'', '"'));
        return editor.await("/id", "request");
    }

    private int errorCode(String method, String params) throws IOException {
        return request(method, params).at("/error/code").asInt();
    }

    private String inSession(String fields) {
        return "{'sessionId':'" + session + "'," + fields + "}";
    }

    private void prompt(String text) throws IOException {
        editor.send(
                "{'id':'prompt','method':'session/prompt','params':{'sessionId':'%s','prompt':[{'type':'text','text':'%s'}]}}",
                session, text);
    }

    private String stopReason() throws IOException {
        return editor.await("/id", "prompt").at("/result/stopReason").asString();
    }

    private JsonNode question() throws IOException {
        return editor.await("/method", "session/request_permission");
    }

    private void choose(JsonNode question, String name) throws IOException {
        JsonNode option = question.at("/params/options")
                .valueStream()
                .filter(offered -> offered.get("name").asString().startsWith(name))
                .findFirst()
                .orElseThrow();
        editor.send(
                "{'id':%s,'result':{'outcome':{'outcome':'selected','optionId':%s}}}",
                question.get("id"), option.get("optionId"));
    }

    private Answer write(String name) {
        return Answer.call("Write", "file_path", cli.path(name), "content", "new");
    }
}
