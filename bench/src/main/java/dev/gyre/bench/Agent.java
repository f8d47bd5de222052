package dev.gyre.bench;

import dev.gyre.internal.support.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The command-line agents that are raced, and how each is started and spells its tools. */
enum Agent {
    GYRE,
    CLAUDE,
    PI;

    static final String MODEL = "claude-opus-5-5";

    private static final Path ROOT = Path.of(System.getProperty("gyre.root", "."));
    static final Path PEERS = Path.of(System.getProperty("gyre.peers", "node_modules"));

    /** Starts the agent on a prompt with nothing in its environment but a home of its own and the scripted model. */
    Process start(Path folder, Path home, String url, Map<String, String> environment, List<String> flags)
            throws IOException {
        List<String> command = new ArrayList<>(this == PI ? pi(home, url) : claudeLike());
        command.addAll(flags);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectError(home.resolve("stderr.txt").toFile());
        builder.environment().keySet().retainAll(Set.of("PATH", "GYRE_JAVA_HOME", "GYRE_JAVA_OPTS"));
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "LANG",
                        "C.UTF-8",
                        "SHELL",
                        "/bin/bash",
                        "ANTHROPIC_API_KEY",
                        "test-key",
                        "ANTHROPIC_BASE_URL",
                        url,
                        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
                        "1"));
        builder.environment().putAll(environment);
        return builder.start();
    }

    Says.Use read(Path file) {
        return this == PI
                ? new Says.Use("read", Json.object().put("path", file.toString()))
                : new Says.Use("Read", Json.object().put("file_path", file.toString()));
    }

    Says.Use readPage(Path file, int firstLine) {
        Says.Use read = read(file);
        read.input().put("offset", firstLine).put("limit", 50);
        return read;
    }

    Says.Use edit(Path file, String from, String to) {
        if (this == PI) {
            return new Says.Use(
                    "edit",
                    Json.object()
                            .put("path", file.toString())
                            .set(
                                    "edits",
                                    Json.array()
                                            .add(Json.object()
                                                    .put("oldText", from)
                                                    .put("newText", to))));
        }
        return new Says.Use(
                "Edit",
                Json.object()
                        .put("file_path", file.toString())
                        .put("old_string", from)
                        .put("new_string", to));
    }

    Says.Use shell(String command) {
        return new Says.Use(this == PI ? "bash" : "Bash", Json.object().put("command", command));
    }

    private List<String> claudeLike() throws IOException {
        return List.of(
                executable().toString(),
                "-p",
                "Do the task.",
                "--model",
                MODEL,
                "--output-format",
                "stream-json",
                "--verbose",
                "--include-partial-messages",
                "--allowedTools",
                "Bash,Read,Edit");
    }

    private Path executable() throws IOException {
        if (this == GYRE) {
            return ROOT.resolve("gyre");
        }
        try (Stream<Path> packages = Files.list(PEERS.resolve("@anthropic-ai"))) {
            return packages.sorted()
                    .map(platform -> platform.resolve("claude"))
                    .filter(Files::isExecutable)
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static List<String> pi(Path home, String url) throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve(".pi/agent")).resolve("models.json"), """
                {"providers":{"bench":{"baseUrl":"%s","api":"anthropic-messages","apiKey":"test-key",
                 "models":[{"id":"%s","contextWindow":1000000,"maxTokens":32000}]}}}""".formatted(url, MODEL));
        return List.of(
                PEERS.resolve(".bin/pi").toString(),
                "--offline",
                "--provider",
                "bench",
                "--model",
                MODEL,
                "-p",
                "Do the task.");
    }
}
