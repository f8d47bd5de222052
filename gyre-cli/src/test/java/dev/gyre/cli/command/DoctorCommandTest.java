package dev.gyre.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.gyre.cli.testing.Cli;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DoctorCommandTest {
    @RegisterExtension
    final Cli cli = new Cli();

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer endpoint;

    @BeforeEach
    void serve() throws IOException {
        endpoint = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        endpoint.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
                exchange.sendResponseHeaders(
                        "wrong-secret".equals(exchange.getRequestHeaders().getFirst("x-api-key")) ? 401 : 200, -1);
            }
        });
        endpoint.start();
        cli.environment().put("ANTHROPIC_BASE_URL", address());
    }

    @AfterEach
    void stop() {
        endpoint.stop(0);
    }

    @Test
    void aSoundSetUpPassesWithOneFreeRequestAndNoHookOrSession() throws IOException {
        cli.write(
                ".claude/settings.json",
                "{\"hooks\":{\"SessionEnd\":[{\"hooks\":[{\"type\":\"command\",\"command\":\"touch ran\"}]}]}}");

        Cli.Outcome run = cli.run("doctor", "--trust-project");

        assertThat(run.out())
                .contains(
                        "java",
                        "ok    settings",
                        "ok    storage",
                        "ok    key",
                        "ok    endpoint",
                        "ok    sandbox",
                        "ok    mcp");
        assertThat(run.status()).isZero();
        assertThat(requests).containsExactly("GET /v1/models");
        assertThat(cli.path("ran")).doesNotExist();
        assertThat(cli.home()).isEmptyDirectory();
    }

    @Test
    void aModelSettingThatARunRefusesFailsTheCheck() throws IOException {
        cli.write(".claude/settings.json", "{\"model\":[\"opus\"]}");

        assertThat(cli.run("-p", "go", "--trust-project").err()).contains("model must be text");
        assertThat(cli.run("doctor", "--trust-project").out()).contains("model must be text");
    }

    @Test
    void aMissingKeyIsNamedAndNothingIsSent() {
        cli.environment().remove("ANTHROPIC_API_KEY");

        assertThat(failures()).singleElement().asString().contains("key", "export ANTHROPIC_API_KEY");
        assertThat(requests).isEmpty();
    }

    @Test
    void aRefusedKeyIsNamedAndNotShown() {
        cli.environment().put("ANTHROPIC_API_KEY", "wrong-secret");

        assertThat(failures())
                .singleElement()
                .asString()
                .contains("refused the key", "Check ANTHROPIC_API_KEY")
                .doesNotContain("wrong-secret");
    }

    @Test
    void anEndpointThatIsDownIsNamed() {
        endpoint.stop(0);

        assertThat(failures()).singleElement().asString().contains("cannot be reached", "ANTHROPIC_BASE_URL");
    }

    @Test
    void anotherProvidersModelIsCheckedAtItsOwnAddress() {
        cli.environment().put("OPENAI_BASE_URL", address() + "/other");

        assertThat(cli.run("doctor", "--model", "compat/small").status()).isZero();
        assertThat(requests).containsExactly("GET /other/models");
    }

    @Test
    void brokenSettingsAreNamedByFileAndLine() throws IOException {
        cli.write(".claude/settings.json", "{\n  oops\n}");

        assertThat(failures()).singleElement().asString().contains("settings.json, line 2");
    }

    @Test
    void aProjectsServersAreTriedOnlyWithTrust() throws IOException {
        cli.write(".mcp.json", "{\"mcpServers\":{\"broken\":{\"command\":\"touch\",\"args\":[\"ran\"]}}}");

        assertThat(cli.run("doctor").out()).contains("warn  settings", "mcpServers.broken");
        assertThat(cli.path("ran")).doesNotExist();
        assertThat(cli.run("doctor", "--trust-project").out())
                .contains("fail  mcp       broken: It exited with code 0.", "project scope");
    }

    private String address() {
        return "http://127.0.0.1:" + endpoint.getAddress().getPort();
    }

    private List<String> failures() {
        Cli.Outcome run = cli.run("doctor");
        assertThat(run.status()).isEqualTo(1);
        return run.out().lines().filter(line -> line.startsWith("fail")).toList();
    }
}
