package dev.gyre.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.error.GyreException;
import dev.gyre.testing.Pids;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessesTest {
    private static final Duration LONG = Duration.ofSeconds(30);
    private static final Map<String, String> ENVIRONMENT = Map.of("PATH", "/usr/bin:/bin");

    @TempDir
    Path folder;

    private final Processes processes = new Processes();

    @AfterEach
    void close() {
        processes.close();
    }

    @Test
    void inputLargerThanAPipeArrivesWholeAndOutputIsCapped() throws Exception {
        byte[] input = "x".repeat(1_000_000).getBytes(UTF_8);
        Completion done = processes.run(shell("tee copy; echo note >&2; exit 5"), input, LONG, 10);
        assertThat(done).isEqualTo(new Completion(5, false, "xxxxxxxxxx", "note\n", true));
        assertThat(folder.resolve("copy")).hasBinaryContent(input);
        assertThat(processes.run(shell("true"), input, LONG, 10).succeeded()).isTrue();
    }

    @Test
    void aMissingProgramOrFolderIsNamed() throws Exception {
        Completion done =
                processes.run(new Launch(List.of("absent-program"), folder, ENVIRONMENT), new byte[0], LONG, 999);
        assertThat(done.exitCode()).isEqualTo(127);
        assertThat(done.stderr()).contains("absent-program");
        assertThatThrownBy(() -> processes.start(new Launch(List.of("true"), folder.resolve("gone"), ENVIRONMENT)))
                .isInstanceOf(GyreException.class)
                .hasMessageContaining("gone");
    }

    @Test
    void aServerGetsTheEndOfItsInputBeforeItsTreeIsEnded() throws Exception {
        try (ChildProcess server = processes.start(shell("sleep 300 & echo $! > pids; cat; touch tidy"))) {
            server.stdin().write("ping".getBytes(UTF_8));
            server.stdin().flush();
            assertThat(server.stdout().readNBytes(4)).asString(UTF_8).isEqualTo("ping");
        }
        assertThat(folder.resolve("tidy")).exists();
        Pids.assertEnd(Pids.await(folder.resolve("pids"), 1));
    }

    @Test
    void nothingStartsAfterTheClose() {
        processes.close();
        assertThatThrownBy(() -> processes.start(shell("true"))).hasMessageContaining("closed");
    }

    @Test
    void aWatchdogThatWasKilledIsReplaced() throws Exception {
        processes.run(shell("sleep 300 >/dev/null 2>&1 & echo $! > pids"), new byte[0], LONG, 10);
        ProcessHandle watchdog = watchdog().orElseThrow();
        watchdog.destroyForcibly();
        watchdog.onExit().get();
        processes.close();
        Pids.assertEnd(Pids.await(folder.resolve("pids"), 1));
    }

    @Test
    void theWatchdogLeavesWhenNothingIsLeftToWatch() throws Exception {
        processes.start(shell("cat"));
        assertThat(watchdog()).isPresent();
        processes.close();
        Pids.until(() -> watchdog().isEmpty(), "the watchdog to exit");
    }

    private static Optional<ProcessHandle> watchdog() {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("trap '' HUP INT TERM PIPE"))
                .findFirst();
    }

    private Launch shell(String command) {
        return Launch.ofShell(command, folder, ENVIRONMENT);
    }
}
