package dev.gyre.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls the real {@code @modelcontextprotocol/server-everything}, which needs Node. */
@EnabledIfEnvironmentVariable(named = "GYRE_NODE_MODULES", matches = ".+")
class ReferenceServerTest {
    private static final String SCRIPT =
            System.getenv("GYRE_NODE_MODULES") + "/@modelcontextprotocol/server-everything/dist/index.js";

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void overStandardStreams() {
        exercise(McpServer.stdio("node", SCRIPT, "stdio"));
    }

    @ParameterizedTest
    @CsvSource({"streamableHttp, http, mcp", "sse, sse, sse"})
    void overHttp(String mode, String type, String path) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        ProcessBuilder builder =
                new ProcessBuilder("node", SCRIPT, mode).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().put("PORT", String.valueOf(port));
        Process node = builder.start();
        try {
            assertThat(node.errorReader(UTF_8)
                            .lines()
                            .filter(line -> line.contains("port " + port))
                            .findFirst())
                    .isPresent();
            exercise(McpServer.of(Json.object().put("type", type).put("url", "http://127.0.0.1:" + port + "/" + path)));
        } finally {
            node.destroyForcibly();
        }
    }

    private void exercise(McpServer server) {
        Mcp.Builder mcp = Mcp.builder()
                .server("s", server)
                .elicitation(question -> Elicitation.Answer.accept(Json.object().put("name", "Ada")));
        try (QueryEngine engine = harness.engine(mcp).open()) {
            assertThat(Harness.warnings(harness.play(engine))).isEmpty();
            assertThat(harness.call(engine, "mcp__s__get-sum", "a", 19, "b", 23).text())
                    .contains("42");
            assertThat(harness.call(engine, "mcp__s__get-tiny-image").content().findValuesAsString("type"))
                    .contains("image");
            assertThat(harness.call(engine, "mcp__s__trigger-elicitation-request")
                            .text())
                    .contains("Ada");
            assertThat(Harness.progress(harness.play(
                            engine,
                            Answer.call("mcp__s__trigger-long-running-operation", "duration", 0.4, "steps", 2))))
                    .contains("1/2");
            assertThat(harness.call(engine, "mcp__s__resources").text())
                    .contains("demo://resource/dynamic/text/{resourceId}");
            assertThat(harness.call(engine, "mcp__s__resources", "uri", "demo://resource/dynamic/text/1")
                            .text())
                    .contains("Resource 1");

            harness.model.reply(Answer.text("Sunny."));
            engine.submitMessage("/mcp__s__args-prompt Paris").result();
            assertThat(harness.model.lastRequest().lastUserText())
                    .contains("Paris")
                    .doesNotContain("/mcp__");
        }
    }
}
