package dev.gyre.tool.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.internal.process.Launch;
import dev.gyre.internal.process.Processes;
import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.testing.Pids;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JvmDeathTest {
    /** Starts a server through a launcher script and a background job, closes neither, and exits at end of input. */
    public static void main(String[] arguments) throws Exception {
        Workspace workspace = ShellSession.workspaceIn(Path.of(arguments[0]));
        new ShellSession(workspace, Sandbox.NONE).job(ShellSession.command(BashTest.FAMILY + "wait"));
        Pids.await(workspace.folder().resolve("pids"), 5);
        new Processes()
                .start(Launch.ofShell(
                        "sleep 300 & echo $! >> pids; wait", workspace.folder(), workspace.environment()));
        System.in.readAllBytes();
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit", "TERM", "HUP", "KILL"})
    void nothingOutlivesTheJvm(String ending, @TempDir Path root) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process jvm = new ProcessBuilder(
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        JvmDeathTest.class.getName(),
                        root.toString())
                .start();
        try {
            List<String> pids = Pids.await(root.resolve("project/pids"), 6);
            assertThat(Pids.isRunning(pids.getFirst())).isTrue();
            if (!ending.equals("exit")) {
                new ProcessBuilder("sh", "-c", "kill -s " + ending + " " + jvm.pid())
                        .start()
                        .waitFor();
            }
            jvm.getOutputStream().close(); // also ends a JVM that inherited deafness to HUP
            Pids.assertEnd(pids);
        } finally {
            jvm.destroyForcibly();
        }
    }
}
