package dev.gyre.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import dev.gyre.internal.support.Json;
import dev.gyre.testkit.Answer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** The real TypeScript Agent SDK drives the real launcher. */
@EnabledIfEnvironmentVariable(named = "GYRE_NODE_MODULES", matches = ".+")
class AgentSdkTest {
    private static final String LAUNCHER =
            Path.of("../gyre").toAbsolutePath().normalize().toString();

    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    @Timeout(900)
    void aHostUsesItsOwnToolsHooksAgentsAndCallbacksOverTwoTurns() throws Exception {
        // The first run builds, which needs the network settings and the Maven repository of whoever runs the tests.
        ProcessBuilder build = new ProcessBuilder(LAUNCHER, "--version").redirectErrorStream(true);
        build.environment().put("HOME", System.getProperty("user.home"));
        Cli.Outcome built = Cli.finish(build.start());
        assertThat(built.status()).as(built.out()).isZero();

        Answer sum = Answer.call("mcp__host__add", "a", 19, "b", 23);
        cli.model()
                .reply(
                        sum,
                        Answer.call("mcp__reference__trigger-elicitation-request"),
                        Answer.call("Agent", "subagent_type", "scout", "description", "Look", "prompt", "Write a file"),
                        Answer.call("Write", "file_path", cli.path("a.txt"), "content", "x"),
                        Answer.text("written"),
                        Answer.text("ONE"),
                        Answer.text("TWO"));
        ProcessBuilder host = new ProcessBuilder(
                "node",
                Path.of("src/test/resources/sdk/host.mjs").toAbsolutePath().toString(),
                System.getenv("GYRE_NODE_MODULES"),
                LAUNCHER);
        host.directory(cli.folder().toFile()).environment().clear();
        host.environment().putAll(cli.environment());

        Cli.Outcome outcome = Cli.finish(host.start());

        assertThat(outcome.status()).as(outcome.err()).isZero();
        JsonNode seen = outcome.result();
        assertThat(texts(seen, "results")).containsExactly("ONE", "TWO");
        assertThat(texts(seen, "asked")).containsExactly("mcp__reference__trigger-elicitation-request", "Write");
        assertThat(texts(seen, "hooks")).contains("UserPromptSubmit", "PreToolUse", "SubagentStop", "Stop");
        assertThat(texts(seen, "servers")).containsExactly("host connected", "reference connected");
        assertThat(texts(seen, "rewound")).containsExactly(cli.path("a.txt").toString());
        assertThat(seen.path("elicited").asString()).isEqualTo("reference");
        assertThat(List.of(
                        seen.path("partials").asInt(),
                        seen.path("subagentEvents").asInt()))
                .allMatch(count -> count > 0);
        assertThat(cli.model().lastRequest().resultOf(sum).text()).isEqualTo("42");
        assertThat(cli.model().lastRequest().model()).isEqualTo("claude-haiku-5-5");
        assertThat(cli.path("a.txt")).doesNotExist();
    }

    private static List<String> texts(JsonNode seen, String field) {
        return Json.list(seen.path(field), JsonNode::asString);
    }
}
