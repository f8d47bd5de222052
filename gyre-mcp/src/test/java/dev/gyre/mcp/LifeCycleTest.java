package dev.gyre.mcp;

import static dev.gyre.mcp.McpStatus.State.CONNECTED;
import static dev.gyre.mcp.McpStatus.State.DISABLED;
import static dev.gyre.mcp.McpStatus.State.FAILED;
import static dev.gyre.mcp.McpStatus.State.PENDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LifeCycleTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void badServersCostOnlyThemselves() throws IOException {
        FakeServer deaf = new FakeServer("hang");
        Mcp.Builder mcp = Mcp.builder()
                .server("s", new FakeServer("echo").hosted())
                .server("dies", FakeServer.process())
                .server("deaf", deaf.hosted().withTimeout(Duration.ofMillis(200)))
                .server("missing", McpServer.stdio("no-such-program"));
        try (QueryEngine engine =
                harness.engine(mcp).allow("mcp__dies", "mcp__deaf").open()) {
            assertThat(Harness.warnings(harness.play(engine)))
                    .singleElement()
                    .asString()
                    .contains("\"missing\"", "127", "no-such-program");
            assertThat(harness.call(engine, "mcp__dies__exit").text())
                    .contains("\"dies\"", "exited with code 3", "out of cheese", "not repeated");
            assertThat(Harness.servers(engine).status())
                    .extracting(McpStatus::state)
                    .containsExactly(CONNECTED, FAILED, CONNECTED, FAILED);
            assertThat(harness.call(engine, "mcp__deaf__hang").text()).contains("\"deaf\"", "within 0.2 s");
            assertThat(harness.call(engine, "mcp__s__echo", "text", "hi").text())
                    .isEqualTo("echo:hi");
            assertThat(harness.call(engine, "mcp__dies__echo", "text", "again").text())
                    .isEqualTo("echo:again");
            assertThat(Files.readString(harness.folder.resolve("exits"))).isEqualTo("x");
            assertThat(deaf.received("notifications/cancelled")).hasSize(1);
        }
    }

    @Test
    void aServerThatNeverShakesHandsFailsAtItsLimitAndIsEnded() throws IOException {
        harness.environment.put("MCP_TIMEOUT", "1500");
        try (QueryEngine engine = harness.engine(McpServer.stdio("sh", "-c", "echo $$ > pids; exec sleep 300"))
                .open()) {
            assertThat(Harness.warnings(harness.play(engine)))
                    .singleElement()
                    .asString()
                    .contains("\"s\"", "did not answer initialize");
            assertEnded(1);
        }
    }

    @Test
    void aSlowServerDoesNotHoldUpTheTurnAndJoinsLater() {
        harness.environment.put("GYRE_MCP_WAIT_MS", "0");
        FakeServer slow = new FakeServer("echo");
        slow.handshake = new CountDownLatch(1);
        try (QueryEngine engine = harness.engine(slow.hosted()).open()) {
            assertThat(Harness.warnings(harness.play(engine)))
                    .singleElement()
                    .asString()
                    .contains("still starting");
            assertThat(Harness.servers(engine).status().getFirst().state()).isEqualTo(PENDING);
            slow.handshake.countDown();
            await().until(() -> Harness.servers(engine).status().getFirst().state() == CONNECTED);

            assertThat(harness.call(engine, "mcp__s__echo").text()).isEqualTo("echo:");
            assertThat(harness.model.lastRequest().contains("BE-BRIEF")).isTrue();
        }
    }

    @Test
    void aProgramGetsNoModelKeyKeepsItsTextAndLeavesNoProcessBehind() throws IOException {
        harness.environment.put("MAX_MCP_OUTPUT_TOKENS", "200000");
        List<String> launcher = new ArrayList<>(List.of(
                "sh",
                "-c",
                "trap '' TERM; sleep 300 & echo $! > pids; echo $$ >> pids; \"$@\"; sleep 300",
                "launcher"));
        launcher.addAll(Harness.java(FakeServer.class));
        try (QueryEngine engine = harness.engine(McpServer.stdio(launcher, Map.of("GIVEN", "yes")))
                .open()) {
            assertThat(harness.call(engine, "mcp__s__variable", "text", "ANTHROPIC_API_KEY")
                            .text())
                    .isEqualTo("null");
            assertThat(harness.call(engine, "mcp__s__variable", "text", "GIVEN").text())
                    .isEqualTo("yes");
            assertThat(harness.call(engine, "mcp__s__echo", "text", "a<lone>b").text())
                    .isEqualTo("echo:a\uFFFDb");
            assertThat(harness.call(engine, "mcp__s__echo", "text", "日本語", "times", 12_000)
                            .text())
                    .isEqualTo("echo:" + "日本語".repeat(12_000));
            assertThat(harness.call(engine, "mcp__s__echo", "text", "日本語", "times", 300_000)
                            .text())
                    .startsWith("echo:日本語")
                    .doesNotContain("\uFFFD", "?");
        }
        assertEnded(2);
    }

    @Test
    void theHostSwitchesReconnectsAndReplacesServers() {
        FakeServer server = new FakeServer("echo");
        McpServer kept = new FakeServer("one").hosted();
        try (QueryEngine engine = harness.engine(server.hosted()).open()) {
            McpServers servers = Harness.servers(engine);
            assertThat(servers.toggle("s", true).toJson().at("/serverInfo/name").asString())
                    .isEqualTo("fake");
            assertThat(servers.toggle("s", false).state()).isEqualTo(DISABLED);
            assertThat(harness.call(engine, "mcp__s__echo").isError()).isTrue();
            assertThat(engine.submitMessage("/mcp enable s").result().text())
                    .isEqualTo("s (dynamic): connected. Tools: 1.");
            assertThat(servers.reconnect("s").state()).isEqualTo(CONNECTED);
            assertThat(server.received("initialize")).hasSize(3);

            McpServers.Changes first = servers.setServers(
                    Map.of("kept", kept, "bad", McpServer.of(FakeServer.json("{'url':'http://localhost'}"))));
            assertThat(first.added()).containsExactlyInAnyOrder("kept", "bad");
            assertThat(first.errors()).containsOnlyKeys("bad");
            assertThat(servers.setServers(Map.of("kept", kept)))
                    .isEqualTo(new McpServers.Changes(List.of(), List.of("bad"), Map.of()));
            assertThat(((Event.Init) harness.play(engine).getFirst())
                            .details()
                            .path("mcp_servers")
                            .toString())
                    .isEqualTo(
                            "[{\"name\":\"s\",\"status\":\"connected\"},{\"name\":\"kept\",\"status\":\"connected\"}]");
            assertThatThrownBy(() -> servers.reconnect("nobody")).hasMessageContaining("no MCP server named nobody");
        }
    }

    @Test
    void aSharedClientThatCannotConnectSaysWhy() {
        assertThatThrownBy(() -> McpClient.connect("s", McpServer.stdio("false"), harness.folder, harness.environment))
                .hasMessageContaining("\"s\": It exited with code 1");
    }

    /** A zombie has no command, and does not count. */
    private void assertEnded(int count) throws IOException {
        List<String> pids = Files.readAllLines(harness.folder.resolve("pids"));
        assertThat(pids).hasSize(count);
        await().until(() -> pids.stream()
                .noneMatch(pid -> ProcessHandle.of(Long.parseLong(pid))
                        .flatMap(process -> process.info().command())
                        .isPresent()));
    }
}
