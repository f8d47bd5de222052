package dev.gyre.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class HttpTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private final FakeServer server = new FakeServer("echo", "hang");
    private final Map<String, Headers> headersByMethod = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger session = new AtomicInteger();
    private volatile boolean stateless;
    private volatile boolean restartsInMidCall;
    private HttpServer http;

    @BeforeEach
    void serve() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.setExecutor(threads);
        http.createContext("/v1/mcp", exchange -> {
            try (exchange) {
                answer(exchange);
            } catch (Exception e) {
                throw new IOException(e);
            }
        });
        http.start();
    }

    @AfterEach
    void stop() {
        http.stop(0);
        threads.shutdownNow();
    }

    @Test
    void headersTheSessionAndTheRevisionGoWithEveryRequest() {
        try (QueryEngine engine = harness.engine(address("good")).open()) {
            assertThat(harness.call(engine, "mcp__s__echo", "text", "日本語").text())
                    .isEqualTo("echo:日本語");
        }
        assertThat(headersByMethod.get("tools/call").getFirst("MCP-Protocol-Version"))
                .isEqualTo("2025-06-18");
        assertThat(headersByMethod.get("DELETE").getFirst("Mcp-Session-Id")).isEqualTo("0");
    }

    @Test
    void aRefusedTokenShowsAsNeedingAuthorization() {
        try (QueryEngine engine = harness.engine(address("SECRET")).open()) {
            assertThat(Harness.warnings(harness.play(engine)))
                    .singleElement()
                    .asString()
                    .contains("needs authorization")
                    .doesNotContain("SECRET");
            assertThat(Harness.servers(engine)
                            .status()
                            .getFirst()
                            .toJson()
                            .path("status")
                            .asString())
                    .isEqualTo("needs-auth");
        }
    }

    @Test
    void aServerThatGoesInMidCallIsMissedAtOnce() {
        Thread.startVirtualThread(() -> {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !server.received("tools/call").isEmpty());
            http.stop(0);
        });
        try (QueryEngine engine = harness.engine(address("good")).open()) {
            assertThat(harness.call(engine, "mcp__s__hang").text())
                    .contains("\"s\"", "not repeated")
                    .doesNotContain("within");
            assertThat(Harness.servers(engine).reconnect("s").error()).contains("cannot be reached");
        }
    }

    @Test
    void aCallToASessionThatTheServerForgotRunsOnceInANewOne() {
        try (QueryEngine engine = harness.engine(address("good")).open()) {
            harness.play(engine);
            session.incrementAndGet();

            assertThat(harness.call(engine, "mcp__s__echo").text()).isEqualTo("echo:");
            assertThat(server.received("tools/call")).hasSize(1);
        }
    }

    @Test
    void aCallThatBeganInASessionThatIsThenForgottenIsNotRepeated() {
        restartsInMidCall = true;
        try (QueryEngine engine = harness.engine(address("good")).open()) {
            assertThat(harness.call(engine, "mcp__s__echo").text()).contains("not repeated");
            assertThat(server.received("tools/call")).hasSize(1);
        }
    }

    @Test
    void aStatelessServerGetsItsRoutingHeaders() {
        stateless = true;
        server.tool("routed", "{'type':'object','properties':{'text':{'type':'string','x-mcp-header':'Region'}}}");
        try (QueryEngine engine = harness.engine(address("good")).open()) {
            assertThat(harness.call(engine, "mcp__s__routed", "text", "north").text())
                    .isEqualTo("routed:north");
        }
        assertThat(Stream.of("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name", "Mcp-Param-Region")
                        .map(headersByMethod.get("tools/call")::getFirst))
                .containsExactly("2026-07-28", "tools/call", "routed", "north");
    }

    private McpServer address(String token) {
        return McpServer.http(
                URI.create("http://127.0.0.1:" + http.getAddress().getPort() + "/v1/mcp?team=1"),
                Map.of("Authorization", "Bearer " + token));
    }

    /** Promises more than it sends, so the client sees a broken stream and asks to resume it. */
    private static void beginResumableStream(HttpExchange exchange) throws IOException {
        exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, 10_000);
        exchange.getResponseBody()
                .write("id: 1\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}\n\n".getBytes(UTF_8));
        exchange.getResponseBody().flush();
    }

    private void answer(HttpExchange exchange) throws Exception {
        Headers headers = exchange.getRequestHeaders();
        JsonNode message = Json.parse(exchange.getRequestBody().readAllBytes());
        String method = message.path("method").asString(exchange.getRequestMethod());
        headersByMethod.put(method, headers);
        if (!"Bearer good".equals(headers.getFirst("Authorization"))
                || !"team=1".equals(exchange.getRequestURI().getQuery())) {
            exchange.sendResponseHeaders(401, -1);
        } else if (!exchange.getRequestMethod().equals("POST") && !headers.containsKey("Last-Event-ID")) {
            exchange.sendResponseHeaders(405, -1);
        } else if (stateless && method.equals("initialize")) {
            exchange.sendResponseHeaders(400, -1);
        } else if (!stateless
                && !method.equals("initialize")
                && !session.toString().equals(headers.getFirst("Mcp-Session-Id"))) {
            exchange.sendResponseHeaders(404, -1);
        } else if (!message.has("id")) {
            exchange.sendResponseHeaders(202, -1);
        } else if (restartsInMidCall && method.equals("tools/call")) {
            server.handle(message);
            session.incrementAndGet();
            beginResumableStream(exchange);
        } else {
            exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
            exchange.getResponseHeaders().add("Mcp-Session-Id", session.toString());
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            JsonNode response = method.equals("server/discover")
                    ? FakeServer.json("{'jsonrpc':'2.0','result':{'capabilities':{'tools':{}}}}")
                            .set("id", message.path("id"))
                    : server.handle(message);
            exchange.getResponseBody().write(("event: message\ndata: " + response + "\n\n").getBytes(UTF_8));
        }
    }
}
