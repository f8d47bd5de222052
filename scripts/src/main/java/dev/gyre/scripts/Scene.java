package dev.gyre.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Has Gyre repair the sample project in HOME/shop, and saves the screen as HOME/screen. Arguments: JAR HOME. */
public record Scene(Path home, Map<String, String> environment) {
    private static final String ANSWER = """
            The test passes now. Each line of an order **replaced** the total, so only the last one counted.

            | Check | Before | After |
            |---|---|---|
            | `sh test.sh` | fails | passes |
            """;

    public static void main(String[] args) throws Exception {
        Path home = Path.of(args[1]).toRealPath();
        Path script = home.resolve("shop/total.sh");
        try (ScriptedModel model = ScriptedModel.start()) {
            model.reply(
                    Answer.of(Part.text("First I'll see how it fails."), Part.call("Bash", "command", "sh test.sh")),
                    Answer.call("Read", "file_path", script),
                    Answer.call(
                            "Edit",
                            "file_path",
                            script,
                            "old_string",
                            "$((quantity",
                            "new_string",
                            "$((total + quantity"),
                    Answer.call("Bash", "command", "sh test.sh"),
                    Answer.text(ANSWER));
            new Scene(home, model.environment()).play(args[0]);
        }
    }

    private void play(String jar) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String project = home.resolve("shop").toString();
        tmux("new-session", "-d", "-x96", "-y50", "-c", project, java, "-jar", jar, "--allowedTools", "Edit");
        try {
            waitFor("% context");
            tmux("send-keys", "Fix the failing test", "Enter");
            waitFor("esc cancels");
            tmux("send-keys", "a");
            waitFor("passes");
            while (tmux("capture-pane", "-p").contains("esc interrupts")) {
                Thread.sleep(50);
            }
            tmux("send-keys", "Now add a test for an empty order");
            waitFor("empty order");
            Files.writeString(home.resolve("screen"), tmux("capture-pane", "-p", "-e", "-S", "-"));
        } finally {
            tmux("kill-server");
        }
    }

    private void waitFor(String text) throws Exception {
        Instant deadline = Instant.now().plusSeconds(60);
        while (!tmux("capture-pane", "-p").contains(text)) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException(
                        "The screen never showed '" + text + "':\n" + tmux("capture-pane", "-p"));
            }
            Thread.sleep(50);
        }
    }

    private String tmux(String... args) throws IOException {
        ProcessBuilder tmux =
                new ProcessBuilder("tmux", "-u", "-S", home.resolve("tmux").toString(), "-f", "/dev/null");
        tmux.command().addAll(List.of(args));
        tmux.environment().clear();
        tmux.environment().putAll(environment);
        tmux.environment().putAll(Map.of("HOME", home.toString(), "PATH", System.getenv("PATH"), "LANG", "C.UTF-8"));
        return new String(
                tmux.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
    }
}
