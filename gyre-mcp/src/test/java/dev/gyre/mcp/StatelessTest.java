package dev.gyre.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpChangeFeed;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ServerChange;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.StdioMcpTransport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Talks to the SDK's own server of the 2026-07-28 revision, which knows no handshake. */
class StatelessTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void callsQuestionsAndChangesWorkWithoutAHandshake() {
        Mcp.Builder mcp = Mcp.builder()
                .server("s", McpServer.stdio(Harness.java(Greeter.class), Map.of()))
                .elicitation(question -> Elicitation.Answer.accept(Json.object().put("name", "Ada")));
        try (QueryEngine engine = harness.engine(mcp).open()) {
            assertThat(harness.call(engine, "mcp__s__greet").text()).contains("Ada", "asked-once");
            assertThat(Harness.servers(engine)
                            .status()
                            .getFirst()
                            .serverInfo()
                            .path("name")
                            .asString())
                    .isEqualTo("greeter");
            await().until(() ->
                    Harness.servers(engine).status().getFirst().tools().size() == 2);
        }
    }

    /** Asks for a name, and adds a tool once it has one. */
    static final class Greeter implements McpSyncToolRepository {
        private static final Map<String, Object> OBJECT = Map.of("type", "object", "properties", Map.of());

        private final List<McpSchema.Tool> tools = new CopyOnWriteArrayList<>(
                List.of(McpSchema.Tool.builder("greet", OBJECT).build()));
        private final McpChangeFeed changes = new McpChangeFeed();

        public static void main(String[] args) {
            Greeter greeter = new Greeter();
            new StdioMcpTransport(
                            io.modelcontextprotocol.modern.server.McpServer.builder()
                                    .serverInfo(McpSchema.Implementation.builder("greeter", "1")
                                            .build())
                                    .feature(ToolsFeature.ofSync(greeter))
                                    .subscriptions(greeter.changes)
                                    .build(),
                            McpJsonDefaults.getMapper())
                    .start()
                    .block();
        }

        @Override
        public ToolsPage list(McpRequestContext context, String cursor) {
            return new ToolsPage(tools, null, null, null);
        }

        @Override
        public McpSyncTool find(McpRequestContext context, String name) {
            return McpSyncTool.of(tools.getFirst(), (called, request) -> McpSyncResponse.result(greet(request)));
        }

        private McpSchema.CallToolOutcome greet(McpSchema.CallToolRequest request) {
            if (request.requestState() == null) {
                return new McpSchema.InputRequiredResult.Builder()
                        .elicit(
                                "who",
                                McpSchema.ElicitFormRequest.builder("Name?", OBJECT)
                                        .build())
                        .requestState("asked-once")
                        .build();
            }
            tools.add(McpSchema.Tool.builder("farewell", OBJECT).build());
            changes.broadcast(new ServerChange.ToolsListChanged());
            return McpSchema.CallToolResult.builder()
                    .structuredContent(List.of(request.inputResponses(), request.requestState()))
                    .build();
        }
    }
}
