package dev.gyre.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.cli.testing.Cli;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the command as a real process, with a server that is started through a shell script. */
class McpProcessTest {
    private static final String SERVER = """
            sleep 300 >/dev/null &
            printf '%s\\n' $! $$ > pids
            while read -r line; do
              case $line in
                *'"initialize"'*) result='{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}' ;;
                *tools/list*) result='{"tools":[{"name":"say"},{"name":"hang"}]}' ;;
                *'"say"'*) result='{"content":[{"type":"text","text":"日本語 \\ud83d"}]}' ;;
                *'"hang"'*) touch hanging; sleep 300 ;;
                *) continue ;;
              esac
              id=${line#*'"id":'}
              printf '{"jsonrpc":"2.0","id":%s,"result":%s}\\n' "${id%%,*}" "$result"
            done
            """;

    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void aResultKeepsItsTextInAnAsciiLocaleAndTheServerEndsWithTheRun() throws Exception {
        cli.environment().put("LC_ALL", "C");

        Cli.Outcome run = Cli.finish(start("mcp__s__say"));

        assertThat(run.status()).isZero();
        assertThat(run.lines().toString()).contains("日本語 \uFFFD");
        assertServerEnds();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "HUP"})
    void aSignalEndsTheServerAndItsChildren(String signal) throws Exception {
        Process gyre = start("mcp__s__hang");
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(cli.path("hanging")));

        Cli.signal(gyre, signal);
        Cli.finish(gyre);

        assertServerEnds();
    }

    private Process start(String tool) throws IOException {
        cli.write("server.sh", SERVER);
        cli.write("servers.json", "{\"mcpServers\":{\"s\":{\"command\":\"sh\",\"args\":[\"server.sh\"]}}}");
        cli.environment().put("GYRE_MCP_WAIT_MS", "60000");
        cli.model().reply(Answer.call(tool), Answer.text("Done."));
        return cli.start(
                "-p",
                "Go.",
                "--output-format",
                "stream-json",
                "--verbose",
                "--mcp-config",
                "servers.json",
                "--allowedTools",
                "mcp__s");
    }

    /** A zombie has no command, and does not count. */
    private void assertServerEnds() throws IOException {
        List<Long> pids =
                Files.readAllLines(cli.path("pids")).stream().map(Long::valueOf).toList();
        assertThat(pids).hasSize(2);
        await().atMost(Duration.ofSeconds(5))
                .until(() -> pids.stream()
                        .flatMap(pid -> ProcessHandle.of(pid).stream())
                        .allMatch(process -> process.info().command().isEmpty()));
    }
}
