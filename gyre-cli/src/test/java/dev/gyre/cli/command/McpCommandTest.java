package dev.gyre.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import dev.gyre.internal.support.Json;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class McpCommandTest {
    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void aServerThatWasAddedRunsUntilItIsRemoved() {
        assertThat(cli.run("mcp", "add", "-e", "WORD=a=b", "note", "--", "sh", "-c", "echo $WORD >> ran")
                        .status())
                .isZero();
        assertThat(cli.run("mcp", "list").out()).isEqualTo("note (local): sh -c echo $WORD >> ran\n");
        cli.model().reply(Answer.text("One."), Answer.text("Two."));
        cli.run("-p", "Go.");

        assertThat(cli.run("mcp", "remove", "note").status()).isZero();
        cli.run("-p", "Go.");

        assertThat(cli.path("ran")).hasContent("a=b");
        assertThat(cli.run("mcp", "list").out()).startsWith("No MCP servers");
    }

    @Test
    void aHeaderIsSavedAsWrittenAndNeverListed() throws IOException {
        cli.environment().put("TOKEN", "secret");
        cli.run(
                "mcp",
                "add",
                "--scope",
                "project",
                "web",
                "https://example.com/mcp",
                "-H",
                "Authorization: Bearer ${TOKEN}");

        assertThat(Json.parse(Files.readString(cli.path(".gyre/mcp.json")))
                        .at("/mcpServers/web")
                        .toString())
                .isEqualTo(
                        "{\"type\":\"http\",\"url\":\"https://example.com/mcp\",\"headers\":{\"Authorization\":\"Bearer ${TOKEN}\"}}");
        assertThat(cli.run("mcp").out())
                .isEqualTo("web (project): https://example.com/mcp  [the project is not trusted]\n");
    }

    @Test
    void mistakesChangeNothingAndSayWhy() throws IOException {
        Path theirs = cli.write(".mcp.json", "{\"mcpServers\":{\"theirs\":{\"command\":\"x\"}}}");
        cli.run("mcp", "add", "twice", "one");
        cli.run("mcp", "add", "-s", "user", "twice", "two");

        assertThat(cli.run("mcp", "add", "twice", "three").err()).contains("already has");
        assertThat(cli.run("mcp", "add", "-t", "http", "web", "localhost").err())
                .contains("must start with http");
        assertThat(cli.run("mcp", "add", "a b", "x").err()).contains("name may hold only");
        assertThat(cli.run("mcp", "remove", "twice").err()).contains("local and user", "--scope");
        assertThat(cli.run("mcp", "remove", "theirs").err()).contains(theirs + ", which Gyre never changes");
        assertThat(cli.run("mcp", "list").out().lines())
                .containsExactly(
                        "twice (local): one",
                        "theirs (project): x  [the project is not trusted]",
                        "twice (user): two  [overridden]");
    }

    @Test
    void aDamagedFileIsLeftAsItIs() throws IOException {
        Path file = cli.write(".gyre/mcp.json", "{ oops");

        assertThat(cli.run("mcp", "add", "-s", "project", "a", "b").err()).contains("line 1");
        assertThat(cli.run("mcp", "list").status()).isEqualTo(1);
        assertThat(file).hasContent("{ oops");
    }
}
