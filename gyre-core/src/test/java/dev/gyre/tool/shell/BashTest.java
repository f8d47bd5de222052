package dev.gyre.tool.shell;

import static dev.gyre.tool.shell.ShellSession.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.testing.Pids;
import dev.gyre.tool.ToolOutput;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BashTest {
    /** Starts five: plain, deaf to TERM, orphaned, orphaned in a group of its own, and in a session of its own. */
    static final String FAMILY = """
            sleep 300 & echo $! >> pids
            (trap '' TERM; exec sleep 300) & echo $! >> pids
            (sleep 300 & echo $! >> pids)
            (set -m; sleep 300 & echo $! >> pids)
            (perl -MPOSIX -e 'setsid; open F, ">>pids"; print F "$$\\n"; close F; sleep 300'; :) &
            while [ $(wc -l < pids) -lt 5 ]; do sleep 0.01; done
            """;

    @TempDir
    Path root;

    private Path project;
    private ShellSession session;

    @BeforeEach
    void open() throws IOException {
        session = new ShellSession(ShellSession.workspaceIn(root), Sandbox.NONE);
        project = session.workspace().folder();
    }

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void failureShowsBothStreamsInOrderAndTheExitCode() throws Exception {
        ToolOutput output = session.bash("echo one; echo two >&2; echo three; exit 3");
        assertThat(output.isError()).isTrue();
        assertThat(output.text()).isEqualTo("one\ntwo\nthree\nExit code 3");
    }

    @Test
    void commandsBehaveAsInAPlainBash() throws Exception {
        Map<String, String> outputs = Map.of(
                "true", "(no output)",
                "cat <<'END'\n$HOME `x` \\n é😀\nEND", "$HOME `x` \\n é😀",
                "trap 'echo bye' EXIT; echo hi # a comment", "hi\nbye",
                "set -e; false; echo unreachable", "Exit code 1",
                "exec echo replaced", "replaced",
                "echo $0 $# $LINENO ${OLDPWD-none}", "bash 0 1 none",
                "exec >log; echo hidden", "(no output)",
                "set -o pipefail; yes | head -1", "y\nExit code 141",
                "echo kept >&99", "bash: line 1: 99: Bad file descriptor\nExit code 1");
        for (Map.Entry<String, String> expected : outputs.entrySet()) {
            assertThat(session.bash(expected.getKey()).text().replace("line 1: ", ""))
                    .as(expected.getKey())
                    .isEqualTo(expected.getValue().replace("line 1: ", ""));
        }
        assertThat(session.bash("echo 'open").text()).contains("unexpected EOF").endsWith("Exit code 2");
        assertThat(session.bash("set -x; true").text()).doesNotContain("gyre", "builtin");
    }

    @Test
    void aCommandMayBeLongerThanAnArgument() throws Exception {
        assertThat(session.bash("wc -c <<END\n" + "x".repeat(300_000) + "\nEND")
                        .text()
                        .strip())
                .isEqualTo("300001");
    }

    @Test
    void badInputIsRefusedByName() {
        assertThatThrownBy(() -> session.bash("echo a\0b")).hasMessageContaining("`command`");
        assertThatThrownBy(() -> session.bash(command("ls").put("timeout", "soon")))
                .hasMessageContaining("`timeout`");
    }

    @Test
    void theFolderPersistsAfterAFailureAndFallsBackWhenItIsGone() throws Exception {
        session.bash("mkdir \"d 'x\" && cd d* && export LOST=1 && false");
        assertThat(session.bash("pwd; echo ${LOST-unset}; rmdir ../d*").text()).isEqualTo(project + "/d 'x\nunset");
        assertThat(session.bash("pwd").text()).startsWith(project + "\n").contains("no longer exists");
        assertThat(session.bash("pwd").text()).isEqualTo(project.toString());
    }

    @Test
    void theShellKeptReadySeesAReplacedFolderAndNewVariables() throws Exception {
        session.bash("mkdir d; cd d");
        session.bash("cd ..; rmdir d; mkdir d; touch d/new; cd d");
        assertThat(session.bash("ls").text()).isEqualTo("new");
        session.extraEnvironment.put("COLOUR", "red");
        assertThat(session.bash("echo $COLOUR").text()).isEqualTo("red");
    }

    @Test
    void anIdleConversationHoldsNoShell() throws Exception {
        session.bash("true");
        Callable<Boolean> spareExists = () -> ProcessHandle.current()
                .children()
                .anyMatch(child -> child.info().commandLine().orElse("").contains("_gyre_command"));
        Pids.until(spareExists, "a spare shell");
        session.shell.idle();
        Pids.until(() -> !spareExists.call(), "the spare shell to exit");
    }

    @Test
    void nothingWaitsForInput() throws Exception {
        assertThat(session.bash("cat").text()).isEqualTo("(no output)");
        assertThat(session.bash("read line < /dev/tty").isError()).isTrue();
        ToolOutput commit = session.bash("git init -q && git -c user.name=a -c user.email=a@b.c commit --allow-empty");
        assertThat(commit.text()).contains("empty commit message");
    }

    @Test
    void theModelsCredentialsAreWithheldUnlessPassedByName() throws Exception {
        assertThat(session.bash("env | grep -e dummy-key -e teal").text()).isEqualTo("COLOUR=teal");
        Workspace passing = session.workspace().with(Map.of("GYRE_PASS_ENV", "OTHER, ANTHROPIC_API_KEY"));
        try (ShellSession other = new ShellSession(passing, Sandbox.NONE)) {
            assertThat(other.bash("echo $ANTHROPIC_API_KEY").text()).isEqualTo("dummy-key");
        }
    }

    @Test
    void aProcessThatHoldsTheOutputLivesOnQuietlyUntilTheClose() throws Exception {
        ToolOutput first =
                session.bash("(while :; do echo tick; echo >> beats; sleep 0.1; done) & echo $! > pids; echo started");
        assertThat(first.text()).contains("started", "still running");
        assertThat(session.bash("echo next; rm beats").text()).isEqualTo("next");
        Pids.await(project.resolve("beats"), 3);
        session.close();
        Pids.assertEnd(Pids.await(project.resolve("pids"), 1));
    }

    @Test
    void closingEndsWhatAFinishedCommandLeftBehind() throws Exception {
        session.bash("exec >/dev/null 2>&1\n" + FAMILY);
        List<String> pids = Pids.await(project.resolve("pids"), 5);
        assertThat(Pids.isRunning(pids.getLast())).isTrue();
        session.close();
        Pids.assertEnd(pids);
    }

    @Test
    void aTimeOutEndsTheWholeTreeAndNoOtherConversations() throws Exception {
        try (ShellSession other = new ShellSession(session.workspace(), Sandbox.NONE)) {
            String bystander = other.bash("sleep 300 >/dev/null 2>&1 & echo $!").text();
            ToolOutput output = session.bash(
                    command("echo a\n" + FAMILY + "sleep 300 | cat").put("timeout", 1_500));
            assertThat(output.text()).startsWith("a\n").contains("timed out after 1500 ms");
            Pids.assertEnd(Pids.await(project.resolve("pids"), 5));
            assertThat(Pids.isRunning(bystander)).isTrue();
        }
    }

    @Test
    void anInterruptEndsTheWholeTreeAndKeepsTheOutput() throws Exception {
        FutureTask<ToolOutput> call = new FutureTask<>(() -> session.bash("echo so far\n" + FAMILY + "wait"));
        Thread thread = Thread.startVirtualThread(call);
        List<String> pids = Pids.await(project.resolve("pids"), 5);
        thread.interrupt();
        assertThat(call.get().text()).startsWith("so far\n").contains("interrupted");
        Pids.assertEnd(pids);
    }

    @Test
    void hugeOutputGivesHeadAndTailAndACappedFile() throws Exception {
        String text = session.bash("printf HEAD; head -c 200000000 /dev/zero; printf TAIL; exit 1")
                .text();
        assertThat(text).hasSizeLessThanOrEqualTo(2_000).startsWith("HEAD").endsWith("TAIL\nExit code 1");
        Matcher notice = Pattern.compile("\\[19999\\d{4} bytes left out. The first 64 MiB .* in (\\S+)")
                .matcher(text);
        assertThat(notice.find()).isTrue();
        assertThat(Files.size(Path.of(notice.group(1)))).isBetween(64L << 20, (64L << 20) + 100);
    }

    @Test
    void aFileThatCannotBeWrittenIsReported() throws Exception {
        session.outputs = root.resolve("missing");
        assertThat(session.bash("seq 9999").text())
                .startsWith("1\n")
                .contains("could not be saved")
                .endsWith("9999");
        assertThatThrownBy(() -> session.job(command("touch ran"))).hasMessageContaining("could not be saved");
        assertThat(project.resolve("ran")).doesNotExist();
    }

    @Test
    void aJobReportsItsEndAndLeavesItsOutput() throws Exception {
        String id = session.job(command("(sleep 0.3; echo late) & echo early; exit 4"));
        ShellSession.JobEnd end = session.nextJobEnd();
        assertThat(List.of(end.taskId(), end.status())).containsExactly(id, "failed");
        assertThat(end.summary()).contains("exit code 4");
        assertThat(end.output()).hasContent("early\nlate");
        assertThat(session.taskStop(id).isError()).isTrue();
    }

    @Test
    void aFloodingJobCanBeStoppedWithItsTree() throws Exception {
        String id = session.job(command(FAMILY + "yes"));
        List<String> pids = Pids.await(project.resolve("pids"), 5);
        assertThat(session.taskStop(id).isError()).isFalse();
        assertThat(session.nextJobEnd().status()).isEqualTo("stopped");
        Pids.assertEnd(pids);
    }

    @Test
    void aJobEndsAtItsTimeOutOrAtTheClose() throws Exception {
        session.job(command("sleep 300").put("timeout", 50));
        assertThat(session.nextJobEnd().summary()).contains("timed out");
        session.job(command("sleep 300"));
        session.close();
        assertThat(session.nextJobEnd().status()).isEqualTo("stopped");
    }

    @Test
    void manyCommandsAtOnceEachGetTheirOwnOutput() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<ToolOutput>> calls = IntStream.range(0, 100)
                    .mapToObj(n -> threads.submit(() -> session.bash("echo " + n)))
                    .toList();
            for (int n = 0; n < calls.size(); n++) {
                assertThat(calls.get(n).get().text()).isEqualTo(Integer.toString(n));
            }
        }
    }
}
