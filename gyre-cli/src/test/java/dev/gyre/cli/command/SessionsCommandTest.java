package dev.gyre.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.cli.testing.Cli;
import dev.gyre.session.FileSessionStore;
import dev.gyre.session.SessionInfo;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SessionsCommandTest {
    @RegisterExtension
    final Cli cli = new Cli();

    @Test
    void listsAndShowsSessions() {
        assertThat(cli.run("sessions").err()).contains("No sessions");
        cli.run("-p", "--session-id", "one", "Red \u001b[31m alert\nSecond line");

        assertThat(cli.run("sessions").out())
                .startsWith("one  ")
                .contains("alert…")
                .doesNotContain("\u001b");
        assertThat(cli.run("sessions", "list", "--all", "--json")
                        .result()
                        .path("cwd")
                        .asString())
                .isEqualTo(cli.folder().toString());
        assertThat(cli.run("sessions", "show").out()).contains("Session   one", "Cost      $", "alert");
        assertThat(cli.run("sessions", "show", "one", "--json").result().path("checkpoints"))
                .hasSize(1);
        assertThat(cli.run("sessions", "show", "two").err()).contains("No conversation found", "two");
    }

    @Test
    void exportsMarkdownWhoseFencesToolOutputCannotClose() throws IOException {
        cli.write("a.md", "```\ncode\n```\n");
        cli.model().reply(Answer.call("Read", "file_path", cli.path("a.md")), Answer.text("It is code."));
        cli.run("-p", "What is it?");

        String markdown = cli.run("sessions", "export").out();
        assertThat(markdown)
                .containsSubsequence(
                        "## User\n\nWhat is it?",
                        "**Read**",
                        "\n````\n",
                        "code",
                        "\n````\n",
                        "## Assistant\n\nIt is code.");
        assertThat(cli.run("sessions", "export", "-o", "out.md").status()).isZero();
        assertThat(cli.path("out.md")).content(UTF_8).isEqualTo(markdown);
        assertThat(cli.run("sessions", "export", "-o", "a.md").err()).contains("exists already");
    }

    @Test
    void deletesConversationsOnlyOnRequest() throws IOException {
        FileSessionStore store = new FileSessionStore(cli.home().resolve(".gyre"));
        for (String id : List.of("old", "new", "named")) {
            store.create(id, cli.folder()).close();
        }
        Path output =
                Files.writeString(store.outputs("old").folder().orElseThrow().resolve("out"), "x");
        assertThat(output.toFile().setLastModified(0)
                        && store.journalFile("old").toFile().setLastModified(0))
                .isTrue();

        cli.run("sessions", "prune");
        assertThat(output).doesNotExist();
        assertThat(cli.run("sessions", "prune", "--conversations").status()).isEqualTo(1);
        assertThat(store.list(null)).hasSize(3);

        assertThat(cli.run("sessions", "prune", "--conversations", "--days", "7")
                        .out())
                .contains("Deleted old");
        assertThat(cli.run("sessions", "delete", "unknown", "named").status()).isEqualTo(1);
        assertThat(store.list(null)).extracting(SessionInfo::id).containsExactly("new");
    }

    @Test
    void showsTheDiffAndRewindsWithNoKey() throws IOException {
        cli.write("a", "old\n");
        cli.model().reply(Answer.call("Bash", "command", "echo new > a; echo b > b"));
        cli.run("-p", "CHANGE", "--allowedTools", "Bash");
        cli.environment().keySet().removeAll(cli.model().environment().keySet());

        assertThat(cli.run("sessions", "diff").out()).contains("2 files changed, +2 -1", "-old\n+new\n");
        assertThat(cli.run("sessions", "diff", "--turn", "1", "--stat").out())
                .contains("created b")
                .doesNotContain("+new");
        assertThat(cli.run("rewind").out()).startsWith("1  ").contains("CHANGE");
        assertThat(cli.run("rewind", "7").err()).contains("no checkpoint '7'");
        assertThat(cli.run("rewind", "1", "--preview").out()).contains("Would rewind", "deleted b  +0 -1  (inferred)");
        assertThat(cli.path("b")).exists();

        cli.write("a", "mine\n");
        Cli.Outcome rewind = cli.run("rewind", "last");
        assertThat(rewind.out()).contains("conflict, kept a");
        assertThat(rewind.status()).isEqualTo(1);
        assertThat(cli.path("b")).doesNotExist();

        assertThat(cli.run("rewind", "1", "--files", "--force").status()).isZero();
        assertThat(cli.path("a")).hasContent("old");
        assertThat(cli.run("sessions", "export").out()).doesNotContain("CHANGE");
    }
}
