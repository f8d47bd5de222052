package dev.gyre.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.cli.testing.Cli;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.EntryJson;
import dev.gyre.internal.support.Json;
import dev.gyre.session.FileSessionStore;
import dev.gyre.session.SessionWriter;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ToolResult;
import java.nio.file.Files;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The command as a real process that is killed, or short of memory. */
class CrashTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void aKilledCommandHasAnUnknownOutcomeAndIsNotRunAgain() throws Exception {
        Answer command = Answer.call("Bash", "command", "echo x >> log; sleep 60");
        cli.model().reply(command);
        Process first = cli.start("-p", "Log it", "--session-id", "crash", "--allowedTools", "Bash");
        await().atMost(PATIENCE).until(() -> cli.path("log").toFile().length() > 0);

        Cli.Outcome second = cli.run("-p", "Me too", "--resume", "crash");
        assertThat(second.status()).isEqualTo(1);
        assertThat(second.err()).contains("open elsewhere");
        first.destroyForcibly().waitFor();

        assertThat(cli.run("-p", "Go on", "--resume", "crash", "--allowedTools", "Bash")
                        .status())
                .isZero();
        ToolResult result = cli.model().lastRequest().resultOf(command);
        assertThat(result.isError()).isTrue();
        assertThat(result.text()).contains("outcome is unknown");
        assertThat(cli.model().lastRequest().contains("Me too")).isFalse();
        assertThat(cli.path("log")).hasContent("x");
    }

    @Test
    void twoHundredLargeSessionsAreListedAndOneIsResumedInASmallHeap() throws Exception {
        FileSessionStore store = new FileSessionStore(cli.home().resolve(".gyre"));
        cli.run("-p", "TITLE", "--session-id", "large");
        try (SessionWriter writer = store.open("large")) {
            byte[] fact = EntryJson.write(new Entry.Fact("bulk", Json.object().put("text", "x".repeat(20_000))));
            IntStream.range(0, 1_000).forEach(i -> writer.append(fact));
        }
        for (int i = 0; i < 200; i++) { // hard links, so that the test does not write 4 GB
            store.create("copy-" + i, cli.folder()).close();
            Files.delete(store.journalFile("copy-" + i));
            Files.createLink(store.journalFile("copy-" + i), store.journalFile("large"));
        }
        cli.environment().put("JAVA_TOOL_OPTIONS", "-Xmx128m");

        assertThat(Cli.finish(cli.start("sessions", "list", "--limit", "500"))
                        .out()
                        .lines())
                .hasSize(201)
                .allMatch(line -> line.endsWith("TITLE"));
        assertThat(Cli.finish(cli.start("-p", "Go on", "--resume", "large")).out())
                .isEqualTo("done\n");
    }
}
