package dev.gyre.internal.prompt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.event.Result;
import dev.gyre.permission.SettingSource;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InstructionsTest {
    @RegisterExtension
    final Project project = new Project();

    @Test
    void filesAreJoinedFromTheUsersDownToTheFolder() {
        project.write(project.home() + "/.claude/CLAUDE.md", "FIRST");
        project.write(project.home() + "/.gyre/rules/deep/own.md", "SECOND");
        project.write("AGENTS.md", "THIRD");
        project.write("CLAUDE.md", "FOURTH");
        project.write(".claude/rules/style.md", "FIFTH");
        project.write("CLAUDE.local.md", "SIXTH");
        project.write("app/.gyre/CLAUDE.md", "SEVENTH");
        project.write("app/AGENTS.md", "FOURTH");

        String system = systemOf(project.gyre().engine(project.path("app")).settingSources(SettingSource.values()));

        assertThat(system)
                .containsSubsequence("FIRST", "SECOND", "THIRD", "FOURTH", "FIFTH", "SIXTH", "SEVENTH")
                .containsOnlyOnce("FOURTH");
    }

    @Test
    void sourcesAndSwitchesLeaveFilesOut() {
        project.write(project.home() + "/.claude/CLAUDE.md", "USERS");
        Path underHome =
                project.write(project.home() + "/work/CLAUDE.md", "SHARED").getParent();
        project.write(underHome + "/CLAUDE.local.md", "PERSONAL");

        assertThat(systemOf(project.gyre().engine(underHome).settingSources(SettingSource.PROJECT)))
                .contains("SHARED")
                .doesNotContain("USERS", "PERSONAL");
        assertThat(systemOf(project.gyre()
                        .engine(underHome)
                        .settingSources(SettingSource.values())
                        .instructions(false)))
                .doesNotContain("SHARED", "USERS");
    }

    @Test
    void importsGoFourHopsAndSkipCodeAndComments() {
        project.write(
                "CLAUDE.md",
                "\uFEFFSee @docs/1.md. Not `a @no.md` or me@no.md\r\n```\r\n@no.md\r\n<!-- KEPT -->\r\n```\r\n<!-- NOTE\r\n@no.md -->\r\n");
        project.write("no.md", "UNWANTED");
        for (int hop = 1; hop <= 5; hop++) {
            project.write("docs/" + hop + ".md", "HOP" + hop + " @" + (hop + 1) + ".md @../CLAUDE.md");
        }

        assertThat(systemOf(engine()))
                .containsSubsequence("KEPT", "HOP1", "HOP4")
                .doesNotContain("HOP5", "UNWANTED", "NOTE", "\r", "\uFEFF");
    }

    @Test
    void onlyATrustedProjectReachesOutside() throws IOException {
        Path outside = project.write(project.home() + "/notes/private.md", "OUTSIDE");
        project.write("CLAUDE.md", "@~/notes/private.md @" + outside);
        Files.createSymbolicLink(project.path("AGENTS.md"), outside);
        Files.createSymbolicLink(Files.createDirectory(project.path(".claude")).resolve("rules"), outside.getParent());

        ProjectContext untrusted = gather(false);

        assertThat(untrusted.instructions())
                .containsOnlyOnce("<instructions file=")
                .contains(project.path("CLAUDE.md").toString());
        assertThat(untrusted.warnings()).hasSize(3).allMatch(warning -> warning.contains("not trusted"));
        assertThat(gather(true).instructions()).containsOnlyOnce("OUTSIDE");
    }

    @Test
    void excludedAndDeniedFilesStayOut() {
        project.write("CLAUDE.md", "WANTED @secret.txt");
        project.write("secret.txt", "DENIED");
        project.write(".claude/rules/old.md", "EXCLUDED");

        String system =
                systemOf(engine().deny("Read(secret.txt)").settings("{\"claudeMdExcludes\":[\"**/rules/o*.md\"]}"));

        assertThat(system).contains("WANTED").doesNotContain("DENIED", "EXCLUDED");
    }

    @Test
    void aHugeFileIsCutWithAWarning() {
        project.write("CLAUDE.md", "x".repeat(Instructions.MAX_FILE_BYTES) + "BEYOND");

        ProjectContext context = gather(false);

        assertThat(context.instructions()).contains("xxx").doesNotContain("BEYOND");
        assertThat(context.warnings()).singleElement().asString().contains("was cut");
    }

    @Test
    void subfoldersAndPathRulesAreShownOnceEvenAcrossAResume() {
        project.write("api/CLAUDE.md", "NESTED");
        project.write(".claude/rules/web.md", "---\npaths: **/*.{ts,tsx}\n---\nFOR-TYPESCRIPT");
        Path one = project.write("api/v1/one.txt", "1");
        Path two = project.write("api/two.txt", "2");
        Answer readScript = Answer.call("Read", "file_path", project.write("top.ts", "3"));

        Result first = Project.result(project.play(
                engine(), Answer.of(Part.call("Read", "file_path", one), Part.call("Read", "file_path", two))));
        assertThat(project.model().lastRequest().toString())
                .containsOnlyOnce("NESTED")
                .doesNotContain("FOR-TYPESCRIPT");

        project.play(
                engine().resume(first.sessionId()),
                Answer.call("Read", "file_path", project.write("api/three.txt", "4")),
                readScript);
        assertThat(project.model().lastRequest().toString()).containsOnlyOnce("NESTED");
        assertThat(project.resultOf(readScript).text()).contains("FOR-TYPESCRIPT");
    }

    private EngineBuilder engine() {
        return project.engine().settingSources(SettingSource.PROJECT);
    }

    private String systemOf(EngineBuilder builder) {
        builder.ask("hello");
        return project.model().lastRequest().system();
    }

    private ProjectContext gather(boolean trusted) {
        return ProjectContext.gather(
                new Workspace(
                        project.folder(), project.environment(), project.home().resolve(".gyre"), Clock.systemUTC()),
                new ProjectContext.Options(
                        false, true, Set.of(SettingSource.PROJECT), trusted, List.of(), path -> true));
    }
}
