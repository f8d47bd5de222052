package dev.gyre.cli.flag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import dev.gyre.cli.testing.Cli.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlagsTest {
    @RegisterExtension
    final Cli cli = new Cli();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -p go --modle opus              | Did you mean --model?
            -p go --allowedtools Edit       | Did you mean --allowedTools?
            -p go --max_turns=2             | Did you mean --max-turns?
            -p go --teleport                | Unknown flag --teleport. See gyre --help.
            -p go --allowedTools Edit -x    | Unknown flag -x.
            -p go --permission-mode accept  | acceptEdits
            -p go --effort hgh              | low, medium, high
            -p go --setting-sources usr     | user, project, local
            sesions                         | Did you mean `gyre sessions`?
            model                           | Did you mean `gyre models`?
            """)
    void aTypoIsBadUsageAndCostsNothing(String line, String message) {
        Outcome outcome = cli.run(line.split(" +"));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(message);
        assertThat(cli.model().requestCount()).isZero();
    }

    @Test
    void helpAndVersionAreNotPromptsUnlessTheyFollowTwoDashes() {
        assertThat(cli.run("help")).isEqualTo(cli.run("--help"));
        assertThat(cli.run("version")).isEqualTo(cli.run("--version"));
        assertThat(cli.model().requestCount()).isZero();

        assertThat(cli.run("--", "help").out()).isEqualTo("done\n");
        assertThat(cli.run("hello").out()).isEqualTo("done\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"demo", "sessions", "sessions prune", "rewind", "models", "mcp add", "doctor", "worker", "acp"})
    void eachCommandHasItsHelp(String command) {
        Outcome outcome = cli.run((command + " --help").split(" "));
        assertThat(outcome.status()).isZero();
        assertThat(outcome.out()).startsWith("Usage:").contains(command);
    }
}
