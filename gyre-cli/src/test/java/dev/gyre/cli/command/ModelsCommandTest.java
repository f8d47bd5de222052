package dev.gyre.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import dev.gyre.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ModelsCommandTest {
    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void listsWindowsPricesAndTiersWithoutAKey() {
        cli.environment().remove("ANTHROPIC_API_KEY");

        Cli.Outcome outcome = cli.run("models");

        assertThat(outcome.status()).isZero();
        assertThat(outcome.out())
                .containsPattern("claude-opus-5-6 +1,000,000 +128,000 +4 +20 +0.2 +5\n")
                .containsPattern("above 100,000 +0.5 +2.5")
                .contains("openai/gpt-", "deepseek/", "gemini/");
    }

    @Test
    void showsAUsersModelWithAnUnknownPriceRatherThanZero() throws IOException {
        Files.createDirectories(cli.home().resolve(".gyre"));
        Files.writeString(
                cli.home().resolve(".gyre/settings.json"), "{\"models\": {\"compat/mine\": {\"window\": 8000}}}");

        assertThat(cli.run("models").out()).containsPattern("compat/mine +8,000 +2,000 +unknown");
        assertThat(cli.run("models", "--json").result())
                .isEqualTo(Json.parse(
                        "{\"name\": \"compat/mine\", \"window\": 8000, \"maxOutput\": 2000, \"prices\": null}"));
    }
}
