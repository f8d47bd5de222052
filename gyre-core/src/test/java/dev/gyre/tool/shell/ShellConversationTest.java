package dev.gyre.tool.shell;

import static dev.gyre.testing.Project.only;
import static dev.gyre.testing.Project.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.extension.Extension;
import dev.gyre.internal.process.Programs;
import dev.gyre.testing.Project;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShellConversationTest {
    @RegisterExtension
    final Project project = new Project();

    private final Answer done = Answer.text("Done.");

    @Test
    void theFolderSurvivesAResume() {
        String id = result(project.play(project.engine().allow("Bash"), bash("mkdir d && cd d"), done))
                .sessionId();
        Answer pwd = bash("pwd");
        project.play(project.engine().resume(id), pwd, done);
        assertThat(project.resultOf(pwd).text()).isEqualTo(project.path("d").toString());
    }

    @Test
    void theModelHearsOfAJobsEndAndReadsItsOutputUnasked() throws Exception {
        Answer start = Answer.call("Bash", "command", "echo $((6 * 7))", "run_in_background", true);
        CountDownLatch ended = new CountDownLatch(1);
        Extension watcher = new Extension() {
            @Override
            public void observe(Event event) {
                if (event instanceof Event.TaskEnded) {
                    ended.countDown();
                }
            }
        };
        try (QueryEngine engine =
                project.engine().allow("Bash").extension(context -> watcher).open()) {
            project.model().reply(start, bash("sleep 0.2"), done);
            engine.submitMessage("Start it.").result();
            assertThat(ended.await(20, TimeUnit.SECONDS)).isTrue();
            Answer read = Answer.call(
                    "Read", "file_path", project.resultOf(start).text().replaceFirst(".* goes to ", ""));
            project.model().reply(read, done);
            engine.submitMessage("Read it.").result();
            assertThat(project.model().lastRequest().contains("exit code 0")).isTrue();
            assertThat(project.resultOf(read).text()).contains("42");
        }
    }

    @Test
    void longOutputIsCutOnceAndTheRestCanBeRead() throws IOException {
        Answer count = bash("seq 20000");
        project.play(project.engine().allow("Bash"), count, done);
        String text = project.resultOf(count).text();
        assertThat(text)
                .hasSizeLessThanOrEqualTo(30_000)
                .containsOnlyOnce("bytes left out")
                .endsWith("20000");
        assertThat(Files.readAllLines(Path.of(text.replaceFirst("(?s).* is in (\\S+) .*", "$1"))))
                .hasSize(20_000);
    }

    @Test
    void aConfinedCommandNeedsNoRuleButLeavingTheSandboxDoes() {
        assumeTrue(Programs.findSystem("bwrap", Map.of()).isPresent(), "bubblewrap is not installed");
        Answer confined = bash("touch inside; touch " + project.home() + "/confined");
        Answer leaving = Answer.call("Bash", "command", "touch unconfined", "dangerouslyDisableSandbox", true);
        List<Event> events = project.play(project.engine().sandbox(), confined, leaving, done);
        assertThat(project.path("inside")).exists();
        assertThat(project.home().resolve("confined")).doesNotExist();
        assertThat(project.path("unconfined")).doesNotExist();
        assertThat(only(Event.Denied.class, events)).hasSize(1);
    }

    private static Answer bash(String command) {
        return Answer.call("Bash", "command", command);
    }
}
