package dev.gyre.testkit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RequestRulesTest {
    private static final String TEXT = "{'type':'text','text':'words'}";
    private static final String CALL = "{'type':'tool_use','id':'a','name':'Read','input':{}}";
    private static final String RESULT = "{'type':'tool_result','tool_use_id':'a','content':'ok'}";
    private static final String MARKED = "{'type':'text','text':'x','cache_control':{'type':'ephemeral'}}";
    private static final String TOOL = "{'name':'Read','input_schema':{'type':'object'}}";
    private static final String NOTE = "{'role':'system','content':'news'}";

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start().expectViolations();

    @AutoClose
    private final Client client = new Client(model);

    static Stream<Arguments> brokenRequests() throws IOException {
        String haiku = "'model':'claude-haiku-4-5',";
        return Stream.of(
                arguments("'colour':1", "colour: Extra inputs"),
                arguments("'temperature':1", "temperature: Extra inputs"),
                arguments("'max_tokens':128001", "maximum allowed"),
                arguments("'thinking':{'type':'disabled'}", "thinking.type.disabled"),
                arguments("'thinking':{'type':'enabled','budget_tokens':2000}", "thinking.type.enabled"),
                arguments("'thinking':{'type':'adaptive','display':'updates'}", "thinking.display"),
                arguments(haiku + "'thinking':{'type':'adaptive'}", "adaptive thinking is not supported"),
                arguments(haiku + "'thinking':{'type':'enabled','budget_tokens':4096}", "must be greater"),
                arguments(haiku + "'output_config':{'effort':'low'}", "effort"),
                arguments(
                        haiku + "'thinking':{'type':'enabled','budget_tokens':2000},"
                                + history(assistant(CALL), user(RESULT)),
                        "must start with a thinking"),
                arguments("'context_management':{'edits':[]}", "context_management: Extra inputs"),
                arguments("'tool_choice':{'type':'any'}", "not supported for this model"),
                arguments("'tools':[" + TOOL + "," + TOOL + "]", "must be unique"),
                arguments("'tools':[" + TOOL.replace("Read", "a.b") + "]", "should match pattern"),
                arguments("'tools':[" + TOOL.replace("'object'", "'object','anyOf':[]") + "]", "at the top level"),
                arguments("'tools':[" + TOOL.replace("'name'", "'strict':true,'name'") + "]", "additionalProperties"),
                arguments(
                        "'tools':[" + TOOL.replace("'name'", "'defer_loading':true,'name'") + "]", "At least one tool"),
                arguments("'system':' '", "non-whitespace"),
                arguments("'system':'\\ud83d'", "surrogate"),
                arguments("'system':[" + String.join(",", Collections.nCopies(5, MARKED)) + "]", "maximum of 4"),
                arguments(
                        "'system':[" + MARKED + "],'cache_control':{'type':'ephemeral','ttl':'1h'}",
                        "must not come after"),
                arguments(history(assistant(TEXT)), "prefill"),
                arguments(history(assistant(), user(TEXT)), "non-empty content"),
                arguments(history(assistant(CALL), user(TEXT, RESULT)), "without `tool_result`"),
                arguments(history(assistant(TEXT), user(RESULT)), "unexpected `tool_use_id`"),
                arguments(history(assistant(CALL), user(RESULT, RESULT)), "single result"),
                arguments(history(assistant(CALL), user(RESULT), assistant(CALL), user(RESULT)), "ids must be unique"),
                arguments(history(assistant(CALL.replace("'a'", "'a:1'")), user(RESULT)), "should match pattern"),
                arguments(
                        history(assistant(CALL), user(RESULT.replace("'ok'", "'','is_error':true"))),
                        "cannot be empty"),
                arguments(
                        history(assistant("{'type':'thinking','thinking':'','signature':'x'}", TEXT), user(TEXT)),
                        "Invalid `signature`"),
                arguments(history(NOTE, user(TEXT)), "followed by an assistant"),
                arguments("'model':'claude-sonnet-5'," + history(NOTE), "not supported for this model"),
                arguments(history(user(image("png", "png", 8001))), "8000 pixels"),
                arguments(history(user(image("jpeg", "jpeg", 8001))), "8000 pixels"),
                arguments(history(user(image("gif", "png", 10))), "does not match"),
                arguments(
                        history(user(Collections.nCopies(21, image("gif", "gif", 2001))
                                .toArray(String[]::new))),
                        "2000 pixels"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("brokenRequests")
    void refusesWhatTheApiRefuses(String fields, String error) throws Exception {
        // The body is patched as text, since a JSON writer would repair a lone surrogate.
        String body = Client.body(fields.replace("\\ud83d", "LONE")).replace("LONE", "\\ud83d");

        assertThat(client.post("/v1/messages", body).statusCode()).isEqualTo(400);
        assertThat(model.violations()).singleElement().asString().contains(error);
    }

    @Test
    void acceptsWhatTheApiAccepts() throws Exception {
        client.reply(history(
                user(TEXT, image("jpeg", "jpeg", 8000)),
                assistant("{'type':'new_kind'}", CALL),
                user(RESULT),
                user(TEXT),
                NOTE));
        client.reply("'model':'claude-sonnet-5-5','thinking':{'type':'between_tools'}");
        client.send("'context_management':{'edits':[]}", "anthropic-beta", "context-management-2025-06-27");

        assertThat(model.violations()).isEmpty();
    }

    @Test
    void refusesBadHeaders() throws Exception {
        assertThat(client.send("", "anthropic-beta", "made-up").body()).contains("Unexpected value(s) `made-up`");
        assertThat(client.send("", "anthropic-version", "1999").statusCode()).isEqualTo(400);
        assertThat(client.send("", "x-api-key", "").statusCode()).isEqualTo(401);
    }

    @Test
    void aPausedReplyMayEndTheHistory() throws Exception {
        model.reply(Answer.text("words").stop("pause_turn"));
        client.reply("");

        assertThat(client.send(history(assistant(TEXT))).statusCode()).isEqualTo(200);
    }

    @Test
    void thinkingIsBoundToAllThatCameBefore() throws Exception {
        model.replyWith(request -> Answer.of(Part.thinking("step " + model.requestCount()), Part.text("words")));
        String first = replyTo();
        String second = replyTo(first, user(TEXT));
        String third = replyTo(first, user(TEXT), second, user(TEXT));
        String bare = assistant(TEXT);
        String reordered = user("{'text':'words','cache_control':{'type':'ephemeral'},'type':'text'}");

        assertThat(client.send(history(bare, reordered, second, user(TEXT), bare, user(TEXT)))
                        .statusCode())
                .isEqualTo(200);
        assertThat(client.send("'system':'new'," + history(first, user(TEXT))).body())
                .contains("bound to a different conversation");
        assertThat(client.send(history(first, user(MARKED), second, user(TEXT))).body())
                .contains("bound to a different conversation");
        assertThat(client.send(history(first, user(TEXT), bare, user(TEXT), third, user(TEXT)))
                        .body())
                .contains("bound to a different conversation");
        assertThat(client.send(history(first.replace("step", "leap"), user(TEXT)))
                        .body())
                .contains("Invalid `signature`");
    }

    @Test
    void theCacheFindsEarlierWritesUntilTheyExpire() throws Exception {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        model.clock(now::get);
        String cached = "'cache_control':{'type':'ephemeral'},'system':'" + "x".repeat(4000) + "',";
        String longer = cached + history(assistant(TEXT), user(TEXT));

        Tokens first = tokensOf(cached + history());
        assertThat(first).isEqualTo(new Tokens(0, 0, first.total(), 0));
        assertThat(tokensOf(longer).read()).isEqualTo(first.total());
        assertThat(tokensOf(cached + history(user(Collections.nCopies(20, TEXT).toArray(String[]::new))))
                        .read())
                .isZero();
        assertThat(tokensOf("'model':'claude-sonnet-5-6'," + longer).read()).isZero();
        assertThat(tokensOf("'cache_control':{'type':'ephemeral'}").written()).isZero();
        now.set(Instant.EPOCH.plusSeconds(301));
        assertThat(tokensOf(longer).read()).isZero();
    }

    private Tokens tokensOf(String fields) throws Exception {
        client.reply(fields);
        return model.lastRequest().tokens();
    }

    private String replyTo(String... messages) throws Exception {
        return "{'role':'assistant','content':"
                + client.reply(history(messages)).get("content") + "}";
    }

    private static String history(String... afterHello) {
        return Stream.concat(Stream.of(Client.HELLO), Stream.of(afterHello)).collect(joining(",", "'messages':[", "]"));
    }

    private static String user(String... blocks) {
        return "{'role':'user','content':[" + String.join(",", blocks) + "]}";
    }

    private static String assistant(String... blocks) {
        return "{'role':'assistant','content':[" + String.join(",", blocks) + "]}";
    }

    private static String image(String format, String claimed, int width) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(width, 1, BufferedImage.TYPE_BYTE_GRAY), format, bytes);
        return "{'type':'image','source':{'type':'base64','media_type':'image/%s','data':'%s'}}"
                .formatted(claimed, Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }
}
