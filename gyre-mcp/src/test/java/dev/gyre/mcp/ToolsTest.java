package dev.gyre.mcp;

import static dev.gyre.testkit.Answer.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.QueryEngine;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Request;
import dev.gyre.testkit.ToolResult;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class ToolsTest {
    private static final String NO_DEFERRING =
            "{\"model\":\"claude-opus-5-6\",\"models\":{\"claude-opus-5-6\":{\"defersTools\":false}}}";

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void oddNamesAndSchemasCostOnlyThemselves() {
        String longName = "x".repeat(90);
        FakeServer server = new FakeServer("a.b", "a_b", longName, "plain")
                .tool(
                        "either",
                        "{'oneOf':[{'properties':{'id':{'type':'integer'}}},{'properties':{'url':{'type':'string'}}}]}")
                .tool("scalar", "{'type':'string'}")
                .tool("spaced", "{'type':'object','properties':{'a b':{}}}");
        try (QueryEngine engine = harness.engine(server.hosted()).open()) {
            List<String> warnings = Harness.warnings(harness.play(engine));
            List<String> names = harness.offeredTools();

            assertThat(names)
                    .hasSize(5)
                    .doesNotHaveDuplicates()
                    .allMatch(name -> name.matches("[\\w-]{1,64}"))
                    .contains("mcp__s__a_b");
            assertThat(names.stream().map(name -> harness.call(engine, name).text()))
                    .containsExactly("a.b:", "a_b:", longName + ":", "plain:", "either:");
            assertThat(schemaOf("mcp__s__plain").path("properties").propertyNames())
                    .containsExactly("text");
            assertThat(schemaOf("mcp__s__either").path("properties").propertyNames())
                    .containsExactly("id", "url");
            assertThat(String.join("\n", warnings))
                    .contains(
                            "a.b is offered as", "either has alternatives", "scalar is left out", "spaced is left out");
        }
    }

    @Test
    void aRuleForOneServerCoversNoOther() {
        FakeServer other = new FakeServer("echo");
        try (QueryEngine engine = harness.engine(Mcp.builder()
                        .server("s", new FakeServer("echo").hosted())
                        .server("s__t", other.hosted()))
                .open()) {
            assertThat(harness.call(engine, "mcp__s_t__echo").isError()).isTrue();
            assertThat(harness.offeredTools()).containsExactly("mcp__s__echo", "mcp__s_t__echo");
            assertThat(other.received("tools/call")).isEmpty();
            assertThat(harness.model.lastRequest().system()).contains("BE-BRIEF");
        }
    }

    @Test
    void everyKindOfContentReachesTheModelOrIsExplained() throws IOException {
        ByteArrayOutputStream wide = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(9000, 10, BufferedImage.TYPE_INT_RGB), "png", wide);
        String content = """
                {'content':[{'type':'image','mimeType':'image/jpeg','data':'%s'}, {'type':'image','mimeType':'image/png','data':'A'},
                 {'type':'audio','mimeType':'audio/wav','data':'AAEC'}, {'type':'resource_link','uri':'note://two','name':'Second'},
                 {'type':'resource','resource':{'uri':'note://one','text':'INSIDE'}}]}""".formatted(Base64.getEncoder().encodeToString(wide.toByteArray()));
        try (QueryEngine engine = harness.engine(new FakeServer("raw").hosted()).open()) {
            ToolResult result = harness.call(engine, "mcp__s__raw", "text", content);

            byte[] sent = Base64.getDecoder()
                    .decode(result.content().at("/0/source/data").asString());
            assertThat(ImageIO.read(new ByteArrayInputStream(sent)).getWidth()).isLessThanOrEqualTo(2000);
            assertThat(result.text())
                    .contains(
                            "image/png was left out",
                            "3 bytes of type audio/wav, saved as",
                            "note://two | Second",
                            "INSIDE");
            assertThat(harness.call(engine, "mcp__s__raw", "text", "{'content':[],'structuredContent':{'n':1}}")
                            .text())
                    .isEqualTo("{\"n\":1}");
            assertThat(harness.call(engine, "mcp__s__raw", "text", "{'content':[],'isError':true}")
                            .isError())
                    .isTrue();
            assertThat(harness.call(engine, "mcp__s__raw", "text", "{'code':-32602,'message':'Bad input'}")
                            .text())
                    .contains("\"s\"", "-32602: Bad input");
        }
    }

    @Test
    void aLongResultIsCutAtTheLimit() {
        harness.environment.put("MAX_MCP_OUTPUT_TOKENS", "1000");
        try (QueryEngine engine =
                harness.engine(new FakeServer("echo").hosted()).open()) {
            assertThat(harness.call(engine, "mcp__s__echo", "text", "word ", "times", 5000)
                            .text())
                    .hasSizeBetween(1000, 4500);
        }
    }

    @Test
    void aToolThatACallAddsCanBeCalledInTheNextStep() {
        FakeServer server = new FakeServer("grow");
        Answer fresh = call("mcp__s__fresh");
        try (QueryEngine engine = harness.engine(server.hosted()).open()) {
            server.pushingTo(engine);
            harness.play(engine, call("mcp__s__grow", "text", "fresh"), fresh);
        }
        assertThat(harness.resultOf(fresh).text()).isEqualTo("fresh:");
    }

    @Test
    void resourcesAreListedAndRead() {
        FakeServer server = new FakeServer();
        server.capabilities.putObject("resources");
        try (QueryEngine engine = harness.engine(server.hosted()).open()) {
            assertThat(harness.call(engine, "mcp__s__resources").text()).contains("note://one | First note");
            assertThat(harness.call(engine, "mcp__s__resources", "uri", "note://one")
                            .text())
                    .contains("NOTE-TEXT");
        }
    }

    @Test
    void promptsAreSlashCommands() {
        harness.model.reply(Answer.text("Fine."));
        try (QueryEngine engine = harness.engine(new FakeServer().hosted()).open()) {
            assertThat(engine.submitMessage("/mcp__s__review").result().errors())
                    .containsExactly("Usage: /mcp__s__review <file> [focus]");
            engine.submitMessage("/mcp__s__review \"my file\" speed and size").result();
        }
        assertThat(harness.model.lastRequest().contains("Review my file for speed and size"))
                .isTrue();
    }

    @Test
    void twoHundredToolsAddUnderThreeThousandTokensAndTheCacheHolds() {
        harness.play(harness.engine(Mcp.builder()));
        int without = harness.model.lastRequest().tokens().total();
        FakeServer server = many();
        Answer search = call("ToolSearch", "query", "mcp__s__update_project_item_7");
        Answer use = call("mcp__s__update_project_item_7");
        try (QueryEngine engine = harness.engine(server.hosted()).open()) {
            server.pushingTo(engine);
            harness.play(
                    engine, search, use, call("ToolSearch", "query", "grow"), call("mcp__s__grow", "text", "fresh"));
        }
        List<Request> requests = harness.model.requests();

        assertThat(requests.get(1).tokens().total() - without).isLessThan(3000);
        assertThat(requests.get(1).contains(" update_project_item_198")).isTrue();
        assertThat(harness.resultOf(search).content().toString())
                .isEqualTo("[{\"type\":\"tool_reference\",\"tool_name\":\"mcp__s__update_project_item_7\"}]");
        assertThat(harness.resultOf(use).text()).isEqualTo("update_project_item_7:");
        assertThat(requests.getLast().contains("mcp__s__: fresh")).isTrue();
        for (int i = 2; i < requests.size(); i++) {
            assertThat(requests.get(i).tokens().read())
                    .isGreaterThanOrEqualTo(requests.get(i - 1).tokens().total());
        }
    }

    @Test
    void aModelThatCannotDeferGetsOnlyWhatItLoadsAndKeepsItOnResume() {
        String session;
        try (QueryEngine engine =
                harness.engine(many().hosted()).settings(NO_DEFERRING).open()) {
            assertThat(harness.call(engine, "ToolSearch", "query", "nonsense").isError())
                    .isTrue();
            assertThat(harness.offeredTools()).isEmpty();
            assertThat(harness.call(engine, "ToolSearch", "query", "Item 142").text())
                    .startsWith("You can now call: mcp__s__update_project_item_142");
            session = engine.sessionId();
        }
        try (QueryEngine engine = harness.engine(many().hosted())
                .settings(NO_DEFERRING)
                .resume(session)
                .open()) {
            assertThat(harness.call(engine, "mcp__s__update_project_item_142").isError())
                    .isFalse();
            assertThat(harness.offeredTools()).hasSize(5);
        }
    }

    @Test
    void searchingForAToolThatARuleHidesDoesNotBreakTheConversation() {
        try (QueryEngine engine =
                harness.engine(many().hosted()).deny("mcp__s__grow").open()) {
            harness.call(engine, "ToolSearch", "query", "mcp__s__grow");

            assertThat(harness.call(engine, "mcp__s__grow", "text", "x").isError())
                    .isTrue();
        }
    }

    private static FakeServer many() {
        return new FakeServer(
                Stream.concat(IntStream.range(0, 199).mapToObj(n -> "update_project_item_" + n), Stream.of("grow"))
                        .toArray(String[]::new));
    }

    private JsonNode schemaOf(String tool) {
        return harness.model
                .lastRequest()
                .body()
                .path("tools")
                .valueStream()
                .filter(spec -> spec.path("name").asString().equals(tool))
                .findFirst()
                .orElseThrow()
                .path("input_schema");
    }
}
