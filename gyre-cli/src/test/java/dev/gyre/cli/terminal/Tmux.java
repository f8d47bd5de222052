package dev.gyre.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gyre.cli.testing.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs the command in a private tmux server, as a user would in a terminal. Register it after its {@link Cli}. */
final class Tmux implements AfterEachCallback {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String ENDED = "The command ended with ";

    private final Cli cli;
    private final String server = "gyre-test-" + UUID.randomUUID();
    private boolean started;

    Tmux(Cli cli) {
        this.cli = cli;
        cli.environment().put("TERM", "xterm-256color");
    }

    /** Starts the command in 80 columns and 24 rows, below a line of earlier output. */
    Tmux start(String... args) throws IOException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":"))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "tmux"))),
                "tmux is not installed");
        String command = Cli.command(args).stream().map(Tmux::quoted).collect(Collectors.joining(" "));
        Path script = Files.writeString(
                file("run.sh"), """
                echo earlier output
                before=$(stty -g)
                TERM=%s sh -c 'echo $$ >"$HOME/pid"; exec "$@"' sh %s
                status=$?
                [ "$before" = "$(stty -g)" ] && modes=restored || modes=changed
                echo "%s$status, modes $modes"
                exec cat
                """.formatted(cli.environment().get("TERM"), command, ENDED));
        if (started) {
            tmux("respawn-pane", "-k", "sh " + quoted(script.toString()));
        } else {
            started = true;
            tmux(
                    "new-session",
                    "-d",
                    "-x",
                    "80",
                    "-y",
                    "24",
                    "-c",
                    cli.folder().toString(),
                    "sh " + quoted(script.toString()),
                    ";",
                    "pipe-pane",
                    "cat >" + quoted(file("bytes").toString()));
        }
        return this;
    }

    /** Types text in one write. */
    Tmux type(String text) throws IOException {
        tmux("load-buffer", Files.writeString(file("keys"), text).toString(), ";", "paste-buffer", "-r");
        return this;
    }

    /** Presses keys by tmux's names for them. */
    Tmux press(String... keys) {
        tmux(Stream.concat(Stream.of("send-keys"), Stream.of(keys)).toArray(String[]::new));
        return this;
    }

    Tmux send(String prompt) throws IOException {
        return type(prompt + "\r");
    }

    Tmux resize(int columns, int rows) {
        tmux("resize-window", "-x", Integer.toString(columns), "-y", Integer.toString(rows));
        return this;
    }

    /** Waits until the screen shows a text. */
    Tmux see(String text) {
        eventually(() -> assertThat(screen()).contains(text));
        return this;
    }

    /** Waits for the status line of an idle conversation. */
    Tmux seeIdle() {
        eventually(() -> assertThat(screen()).contains("% context").doesNotContain("esc interrupts"));
        return this;
    }

    /** Waits until a question takes keys. */
    Tmux seeQuestion(String text) {
        eventually(() -> assertThat(screen()).contains(text, "esc cancels"));
        return this;
    }

    void seeEnd(int status) {
        see(ENDED + status + ", modes restored");
    }

    void eventually(Runnable assertion) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(30))
                .untilAsserted(assertion::run);
    }

    String screen() {
        return tmux("capture-pane", "-p");
    }

    /** Returns the scrollback and the screen. */
    String everything() {
        return tmux("capture-pane", "-p", "-S", "-");
    }

    /** Returns what tmux knows of the pane, such as {@code cursor_x}. */
    String property(String name) {
        return tmux("display-message", "-p", "#{" + name + "}").strip();
    }

    /** Returns all that the command has written to the terminal. */
    String written() {
        try {
            return new String(Files.readAllBytes(file("bytes")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ProcessHandle process() throws IOException {
        return ProcessHandle.of(Long.parseLong(Files.readString(file("pid")).strip()))
                .orElseThrow();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        if (started) {
            Optional<ProcessHandle> command = ProcessHandle.of(
                    Long.parseLong(Files.readString(file("pid")).strip()));
            Path socket = Path.of(property("socket_path"));
            tmux("kill-server");
            command.ifPresent(process -> eventually(() ->
                    assertThat(process.isAlive()).as("outlives its terminal").isFalse()));
            Files.deleteIfExists(socket);
        }
    }

    private Path file(String name) {
        return cli.home().resolve(name);
    }

    private String tmux(String... args) {
        ProcessBuilder builder =
                new ProcessBuilder("tmux", "-u", "-L", server, "-f", "/dev/null").redirectErrorStream(true);
        builder.command().addAll(List.of(args));
        builder.environment().clear();
        builder.environment().putAll(cli.environment());
        try {
            Cli.Outcome outcome = Cli.finish(builder.start());
            assertThat(outcome.status()).as(outcome.out()).isZero();
            return outcome.out();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("tmux failed", e);
        }
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
