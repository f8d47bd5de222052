package dev.gyre.internal.model;

import static dev.gyre.internal.model.RawServer.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.cost.Bill;
import dev.gyre.cost.Usage;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelException.Kind;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies in shapes that some servers send and the scripted one does not. */
class OddStreamsTest {
    private static final String START = "{'type':'message_start','message':{'id':'m','usage':{'input_tokens':7}}}";
    private static final String STOP = events(
            "{'type':'message_delta','delta':{'stop_reason':'end_turn'},'usage':{'input_tokens':null,'output_tokens':2}}",
            "{'type':'message_stop'}");

    @AutoClose
    final Caller caller = new Caller();

    @Test
    void tracksOverlappingBlocksByIndexAndDropsIncompleteOnes() throws Exception {
        Reply reply = replyTo(
                "opus",
                events(
                                START,
                                "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':'','citations':null}}",
                                "{'type':'content_block_start','index':1,'content_block':{'type':'tool_use','id':'a','name':'Look'}}",
                                "{'delta':{'partial_json':'{','type':'input_json_delta'},'index':1,'type':'content_block_delta'}",
                                "{'type':'content_block_delta','index':0,'delta':{'type':'text_delta','text':'Hi'}}",
                                "{'type':'content_block_delta','index':0,'delta':{'type':'citations_delta','citation':{'text':'cited'}}}",
                                "{'type':'something_new'}",
                                "{'type':'content_block_stop','index':1,'incomplete':true}",
                                "{'type':'content_block_start','index':1,'content_block':{'type':'tool_use','id':'b','name':'Look'}}",
                                "{'type':'content_block_stop','index':0}",
                                "{'type':'content_block_stop','index':1}")
                        + STOP);

        assertThat(BlockJson.write(reply.content()).toString().replace('"', '\''))
                .isEqualTo(
                        "[{'type':'text','text':'Hi','citations':[{'text':'cited'}]},{'type':'tool_use','id':'b','name':'Look','input':{}}]");
        assertThat(reply.usage()).isEqualTo(new Usage(7, 2, 0, 0, 0, 0));
    }

    @Test
    void joinsPiecesOfAnyScriptAndLength() throws Exception {
        String mixed = "aé世😀".repeat(20_000);
        String stream = events(
                START,
                "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':''}}",
                "{'index':0,'delta':{'text':'" + mixed + "'},'extra':{'text':'no','index':9}}  ",
                "{'index':0,'delta':{'text':'\\n\\ud83d'}}",
                "{'index':0,'delta':{'text':'\\ude00'}}",
                "{'type':'content_block_stop','index':0}");

        assertThat(replyTo("opus", stream + STOP).content()).containsExactly(Block.text(mixed + "\n😀"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'index':0,'delta':{'text':'cut", "{'index':0,'delta':{'text':'a'}", "{}{}", "{} x", "12x"})
    void anEventThatIsNotOneJsonValueFailsTheAttempt(String event) {
        String start = "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':''}}";

        assertThatThrownBy(() -> replyTo("opus", events(START, start, event) + STOP))
                .hasMessageContaining("malformed");
    }

    @Test
    void readsEventsWithCarriageReturnsCommentsAndSeveralOrLongLines() throws Exception {
        String text = "é".repeat(100_000);
        String stream = ": hello\n\n" + events(START)
                + "event: x\ndata:{\"type\":\"content_block_start\",\"index\":0,\ndata: \"content_block\":{\"type\":\"text\",\"text\":\""
                + text + "\"}}\n\n" + STOP;

        assertThat(Message.textOf(replyTo("opus", stream.replace("\n", "\r\n")).content()))
                .isEqualTo(text);
    }

    @Test
    void sortsOutCallsThatAreInterleavedOrHaveNoIds() throws Exception {
        Reply reply = replyTo(
                "compat/x",
                events(
                        call("'index':0,'function':{'name':'A','arguments':'{'}"),
                        call("'index':1,'id':'same','function':{'name':'B','arguments':'{'}"),
                        call("'index':0,'function':{'arguments':'}'}"),
                        call("'index':1,'id':'same','function':{'name':'B','arguments':'}'}"),
                        call("'index':2,'id':'same','function':{'name':'C','arguments':{'n':1}}"),
                        call("'function':{'name':'D','arguments':'{}'}"),
                        "[DONE]"));

        List<Block.ToolCall> calls = Caller.assistant(reply).blocks(Block.ToolCall.class);
        assertThat(calls)
                .extracting(call -> call.name() + call.input())
                .containsExactly("A{}", "B{}", "C{\"n\":1}", "D{}");
        assertThat(calls).extracting(Block.ToolCall::id).doesNotHaveDuplicates().doesNotContain("");
        assertThat(reply.brokenCalls()).isEmpty();
        assertThat(reply.stopReason()).isEqualTo(StopReason.TOOL_USE);
    }

    @Test
    void readsContentThatComesAsParts() throws Exception {
        Reply reply = replyTo(
                "compat/x",
                events(
                        "{'choices':[{'delta':{'content':[{'type':'text','text':'Hel'}]}}]}",
                        "{'choices':[{'delta':{'content':'lo'},'finish_reason':'stop'}]}"));

        assertThat(reply.content()).containsExactly(Block.text("Hello"));
    }

    @Test
    void leavesTheCostUnknownWhenNoUsageCame() throws Exception {
        Reply reply = replyTo(
                "deepseek/deepseek-flash", events("{'choices':[{'delta':{'content':'Hi'},'finish_reason':'stop'}]}"));

        assertThat(new Bill(reply.charges()).usd()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 100})
    void takesReasoningOutOfThinkTagsWhereverTheyAreSplit(int size) throws ModelException {
        caller.server.reply(
                Answer.text("\n<think>a < b</think>Yes, <think> is a tag.").pieces(size),
                Answer.text("<thin").pieces(size));

        assertThat(caller.greet("compat/x").content())
                .containsExactly(new Block.Thinking("compat", "a < b", ""), Block.text("Yes, <think> is a tag."));
        assertThat(caller.greet("compat/x").content()).containsExactly(Block.text("<thin"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            502 | text/html | <html><h1>Bad Gateway</h1></html> | SERVER_ERROR | API error 502: Bad Gateway
            200 | text/html | <html>Log in</html> | INVALID_REQUEST | web page
            200 | application/json | {"choices": [ | SERVER_ERROR | malformed
            200 | application/json | {"error": {"type": "exceed_context_size_error", "message": "Too much"}} | PROMPT_TOO_LONG | Too much
            404 | application/json | {"error": "model x not found"} | MODEL_NOT_FOUND | model x not found
            307 | text/plain | Moved | INVALID_REQUEST | API error 307
            """)
    void explainsAnswersThatAreNotReplies(int status, String type, String body, Kind kind, String message)
            throws IOException {
        try (RawServer server = new RawServer(RawServer.answering(status, type, body))) {
            caller.environment.put("OPENAI_BASE_URL", server.url());

            assertThat(caller.failure("compat/x"))
                    .hasMessageContaining(message)
                    .extracting("kind")
                    .isEqualTo(kind);
        }
    }

    private static String call(String fields) {
        return "{'choices':[{'delta':{'tool_calls':[{" + fields + "}]}}]}";
    }

    private Reply replyTo(String model, String stream) throws IOException, ModelException {
        try (RawServer server = new RawServer(RawServer.answering(200, "text/event-stream", stream))) {
            caller.environment.replaceAll((name, value) -> name.endsWith("_BASE_URL") ? server.url() : value);
            return caller.greet(model);
        }
    }
}
