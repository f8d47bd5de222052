package dev.gyre.internal.prompt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.testing.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GitStateTest {
    @RegisterExtension
    final Project project = new Project();

    @BeforeEach
    void makeRepository() throws Exception {
        shell("git init -qb main && git config user.name 'Zoë Example' && git config user.email z@example.com");
    }

    @Test
    void theModelLearnsTheDateAndTheStateOfGit() throws Exception {
        shell(
                "for n in 1 2 3 4 5 6; do git commit -q --allow-empty -m \"Change $n\"; done; git checkout -qb topic; touch new.txt");

        String system =
                systemOf(project.engine().clock(Clock.fixed(Instant.parse("2030-04-05T12:00:00Z"), ZoneOffset.UTC)));

        assertThat(system)
                .contains(
                        "2030-04-05",
                        "Branch: topic",
                        "Main branch: main",
                        "Zoë Example",
                        "Change 6",
                        "Change 2",
                        "?? new.txt")
                .doesNotContain("Change 1");
        assertThat(systemOf(project.engine().gitContext(false))).doesNotContain("topic");
    }

    @Test
    void aLongStatusIsCut() {
        IntStream.range(0, 400).forEach(n -> project.write(n + "x".repeat(200), ""));

        String system = systemOf(project.engine());

        assertThat(system).contains("Branch: main");
        assertThat(system.substring(system.indexOf("Status:"), system.indexOf("(cut here")))
                .hasSizeBetween(2_000, 2_020);
    }

    @Test
    void gatheringWritesNothingAndRunsNothingThatTheRepositoryNames() throws Exception {
        Path marker = project.home().resolve("ran");
        Path program = project.write(project.home() + "/program", "#!/bin/sh\ntouch '" + marker + "'\ncat\n");
        shell("""
                chmod +x '%1$s'
                printf 'a filter=plain\\nb filter=odd=name\\n' >.gitattributes; echo 1 >a; echo 1 >b
                git init -q inner; echo 1 >inner/c; echo 'c filter=inner' >inner/.gitattributes
                git -C inner add .; git -C inner -c user.name=x -c user.email=x@example.com commit -qm Inner
                git add . 2>/dev/null; git commit -qm Start
                git -C inner config filter.inner.clean '%1$s'
                for key in filter.plain.clean filter.odd=name.clean core.fsmonitor core.pager; do git config $key '%1$s'; done
                git config filter.plain.required true
                echo 2 >a; touch -t 200001010000 b inner/c .gitattributes
                """.formatted(program));
        FileTime indexWritten = Files.getLastModifiedTime(project.path(".git/index"));

        assertThat(systemOf(project.engine())).contains(" M a").doesNotContain(" M b");

        assertThat(marker).doesNotExist();
        assertThat(Files.getLastModifiedTime(project.path(".git/index"))).isEqualTo(indexWritten);
        shell("git status");
        assertThat(marker).as("plain git does run it").exists();
    }

    private String systemOf(EngineBuilder builder) {
        builder.ask("hello");
        return project.model().lastRequest().system();
    }

    private void shell(String script) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("sh", "-ec", script)
                .directory(project.folder().toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(project.environment());
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
