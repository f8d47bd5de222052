package dev.gyre.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gyre.cli.testing.Cli;
import dev.gyre.cli.testing.Cli.Outcome;
import dev.gyre.internal.support.Json;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PrintModeTest {
    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void textIsTheAnswerAloneAndThePromptMayComeBothWays() {
        cli.model().reply(Answer.text("It failed."));
        assertThat(cli.runWithInput("\uFEFFa log\r\n", "-p", "explain")).isEqualTo(new Outcome(0, "It failed.\n", ""));
        assertThat(cli.model().lastRequest().lastUserText()).isEqualTo("explain\n\na log");
    }

    @Test
    void aRefusedCallIsShownWithTheFlagThatWouldAllowIt() {
        cli.model().reply(Answer.call("Bash", "command", "mvn test"));
        Outcome outcome = cli.run("-p", "go");
        assertThat(outcome.out()).isEqualTo("done\n");
        assertThat(outcome.err()).contains("Refused Bash mvn test", "--allowedTools 'Bash(mvn");
    }

    @Test
    void eachEndingGivesOneResultLastThatAgreesWithTheExitCode() {
        Answer overloaded = Answer.error(529, "overloaded_error", "Overloaded").header("retry-after", "0");
        assertEnds(0, "success", "completed", stream());

        cli.model().reply(overloaded, overloaded);
        assertEnds(1, "error_during_execution", "api_error", stream("--settings", "{\"maxRetries\":1}"));

        cli.model().reply(Answer.call("Bash", "command", "touch a"));
        Outcome limited = stream("--max-turns=1");
        assertEnds(1, "error_max_turns", "max_turns", limited);
        assertThat(limited.result()
                        .at("/permission_denials/0/tool_input/command")
                        .asString())
                .isEqualTo("touch a");
    }

    @Test
    void anErrorIsNeverPrintedAsTheAnswer() {
        cli.model().reply(Answer.error(400, "invalid_request_error", "Your credit balance is too low"));
        Outcome outcome = cli.run("-p", "go");
        assertThat(List.of(outcome.status(), outcome.out())).containsExactly(1, "");
        assertThat(outcome.err()).contains("credit balance");
    }

    @Test
    void sigintEndsTheTurnWithAResultAndSigtermWithNone() throws Exception {
        assertEnds(1, "error_during_execution", "aborted_tools", signalled("INT"));

        Outcome terminated = signalled("TERM");
        assertThat(terminated.status()).isEqualTo(143);
        assertThat(terminated.out()).doesNotContain("\"type\":\"result\"");
    }

    @Test
    void aLargeReplyReachesASlowPipeAsUtf8UnderAnAsciiLocale() throws Exception {
        String text = "日本語 😀 ".repeat(140_000);
        CountDownLatch firstPieceSeen = new CountDownLatch(1);
        cli.model()
                .reply(Answer.of(Part.text("first"), Part.waitFor(firstPieceSeen), Part.text(text))
                        .pieces(500));
        cli.environment().put("LANG", "C");
        Process process = cli.start("-p", "go", "--output-format", "stream-json", "--include-partial-messages");

        StringBuilder streamed = new StringBuilder();
        JsonNode last = null;
        try (BufferedReader reader = process.inputReader(UTF_8)) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                last = Json.parse(line);
                streamed.append(last.at("/event/delta/text").asString(""));
                if (streamed.length() == "first".length() && firstPieceSeen.getCount() > 0) {
                    firstPieceSeen.countDown();
                    Thread.sleep(500); // lets the pipe fill up
                }
            }
        }
        assertThat(streamed.toString()).isEqualTo("first" + text);
        assertThat(last.path("result").asString()).endsWith(text);
        assertThat(process.waitFor()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --frobnicate                 | Unknown flag --frobnicate
            --plugin-dir=x               | --plugin-dir is not supported
            --max-turns=many             | --max-turns must be a whole number
            --max-budget-usd=-1          | --max-budget-usd must be a number above 0
            --output-format=xml          | text or json or stream-json
            --json-schema={              | --json-schema is not valid JSON
            --json-schema={"type":"x"}   | output schema
            --model=nowhere/model        | nowhere
            --effort=extreme             | low, medium, high
            --permission-mode=auto       | acceptEdits
            --allowedTools=Bash(         | Bash(
            --system-prompt-file=missing | missing
            --resume=none                | no stored session none
            --agent=nobody               | no agent named nobody
            another                      | in quotes
            """)
    void aBadArgumentGetsAClearMessage(String argument, String message) {
        Outcome outcome = cli.run("-p", "go", argument);
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains(message).doesNotContain("\tat ");
        assertThat(cli.model().requestCount()).isZero();
    }

    @Test
    void emptyValuesAsHostsPassThemAreAccepted() {
        assertThat(cli.run("-p", "@go", "--setting-sources=", "--system-prompt", "", "--tools", "", "--model=")
                        .status())
                .isZero();
        assertThat(cli.model().lastRequest().toolNames()).isEmpty();
        assertThat(cli.model().lastRequest().system()).hasSizeLessThan(400);
    }

    @Test
    void valuesStayAsTheyAreWhateverTheyLookLike() {
        assertThat(cli.run(
                                "-p",
                                "--append-system-prompt",
                                "- be \"brief\"",
                                "--allowedTools",
                                "Edit",
                                "Bash(ls *)",
                                "--",
                                "--why?")
                        .status())
                .isZero();
        assertThat(cli.model().lastRequest().system()).contains("- be \"brief\"");
        assertThat(cli.model().lastRequest().lastUserText()).isEqualTo("--why?");
        assertThat(cli.run("-p", "go", "--allowedTools", "Edit", "--frobnicate").err())
                .contains("Unknown flag --frobnicate");
    }

    @Test
    void theHelpAndTheCompletionScriptNameFlagsAndCommands() {
        assertThat(List.of(cli.run("--help").out(), cli.run("completion").out()))
                .allSatisfy(text -> assertThat(text).contains("--max-budget-usd", "doctor"));
    }

    private Outcome stream(String... more) {
        return cli.run(Stream.concat(Stream.of("-p", "go", "--output-format", "stream-json"), Stream.of(more))
                .toArray(String[]::new));
    }

    private Outcome signalled(String signal) throws Exception {
        cli.model().reply(Answer.call("Bash", "command", "touch " + signal + "; sleep 60"));
        Process process = cli.start("-p", "go", "--output-format", "stream-json", "--allowedTools", "Bash");
        await().atMost(Duration.ofSeconds(60)).until(() -> Files.exists(cli.path(signal)));
        Cli.signal(process, signal);
        return Cli.finish(process);
    }

    private static void assertEnds(int status, String subtype, String reason, Outcome outcome) {
        JsonNode result = outcome.result();
        assertThat(outcome.lines())
                .filteredOn(line -> line.path("type").asString().equals("result"))
                .containsExactly(result);
        assertThat(List.of(
                        outcome.status(),
                        result.path("subtype").asString(),
                        result.path("terminal_reason").asString(),
                        result.path("is_error").asBoolean(),
                        result.has("result")))
                .containsExactly(status, subtype, reason, status != 0, status == 0);
    }
}
