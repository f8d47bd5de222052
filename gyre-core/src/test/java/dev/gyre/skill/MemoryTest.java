package dev.gyre.skill;

import static dev.gyre.testkit.Answer.call;
import static dev.gyre.testkit.Answer.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.permission.SettingSource;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MemoryTest {
    private static final String SETTING = "{\"autoMemoryDirectory\":\"~/notes\"}";

    @RegisterExtension
    final Project project = new Project();

    @Test
    void whatOneConversationWritesTheNextIsShownEvenUnderACustomPrompt() {
        project.play(
                project.engine().settings(SETTING),
                write("notes/MEMORY.md", "- Ada likes tabs\n" + "line\n".repeat(300) + "LAST"),
                text("Noted."));
        project.play(project.engine().settings(SETTING).systemPrompt("Be brief."), text("Yes."));

        assertThat(project.model().lastRequest().system())
                .contains(project.home().resolve("notes").toString(), "Ada likes tabs", "too long")
                .doesNotContain("LAST");
    }

    @Test
    void onlyNotesInsideTheFolderAreWrittenUnasked() throws IOException {
        Files.createSymbolicLink(
                Files.createDirectory(project.home().resolve("notes")).resolve("out"), project.home());

        project.play(
                project.engine().settings(SETTING).deny("Edit(~/notes/denied.md)"),
                write("notes/../a.md", "x"),
                write("notes/out/b.md", "x"),
                write("notes/run.sh", "x"),
                write("notes/denied.md", "x"),
                text("Done."));

        assertThat(project.model().lastRequest().results().values()).hasSize(4).allMatch(ToolResult::isError);
    }

    @Test
    void anUntrustedProjectCannotChooseTheFolderAndNobodyCanChooseTheHome() {
        project.write(".claude/settings.json", SETTING);
        project.play(project.engine().settingSources(SettingSource.PROJECT), text("Done."));

        assertThat(project.model().lastRequest().system()).doesNotContain("MEMORY.md");
        assertThatThrownBy(() -> project.engine()
                        .settings("{\"autoMemoryDirectory\":\"~\"}")
                        .open())
                .hasMessageContaining("a folder of its own");
    }

    private Answer write(String name, String content) {
        return call("Write", "file_path", project.home() + "/" + name, "content", content);
    }
}
