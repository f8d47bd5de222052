package dev.gyre.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DemoCommandTest {
    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void repairsTheSampleAndSaysThatTheModelIsScripted() {
        Cli.Outcome demo = cli.run("demo");

        assertThat(demo.status()).as(demo.err()).isZero();
        assertThat(demo.out()).containsSubsequence("scripted", "FAIL", "total.sh", "PASS", "ANTHROPIC_API_KEY");
        assertThat(cli.model().requests())
                .as("the user's own model is not called")
                .isEmpty();
        assertThat(cli.home()).isEmptyDirectory();
    }

    @Test
    void trainingRunsInSilence() {
        assertThat(cli.run("demo", "--train")).isEqualTo(new Cli.Outcome(0, "", ""));
    }
}
