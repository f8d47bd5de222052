package dev.gyre.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.cli.Main;
import dev.gyre.cli.io.Invocation;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.support.Json;
import dev.gyre.testkit.ScriptedModel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/** Runs the command in a project of its own, with a home of its own and a scripted model. Register it as an extension. */
public final class Cli implements BeforeEachCallback, AfterEachCallback {
    private final Map<String, String> environment = new HashMap<>();
    private final List<Process> processes = new ArrayList<>();
    private Path root;
    private ScriptedModel model;

    /** How a run ended. */
    public record Outcome(int status, String out, String err) {
        public List<JsonNode> lines() {
            return out.lines().map(Json::parse).toList();
        }

        /** Returns the last line, which is the result in the JSON formats. */
        public JsonNode result() {
            return lines().getLast();
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        root = Files.createTempDirectory("gyre-test").toRealPath();
        Files.createDirectories(folder());
        Files.createDirectories(home());
        model = ScriptedModel.start();
        environment.putAll(model.environment());
        environment.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", home().toString(), "LANG", "C.UTF-8"));
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        try (ScriptedModel stopped = model) {
            PrivateFiles.deleteTree(root);
        }
    }

    public ScriptedModel model() {
        return model;
    }

    /** Returns the environment of later runs, which a test may change. */
    public Map<String, String> environment() {
        return environment;
    }

    public Path folder() {
        return root.resolve("project");
    }

    public Path home() {
        return root.resolve("home");
    }

    public Path path(String name) {
        return folder().resolve(name);
    }

    public Path write(String name, String content) throws IOException {
        Files.createDirectories(path(name).getParent());
        return Files.writeString(path(name), content);
    }

    /** Runs the command in this JVM, which is quick. */
    public Outcome run(String... args) {
        return runWithInput("", args);
    }

    public Outcome runWithInput(String input, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(invocation(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err), args);
        return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    public Invocation invocation(InputStream in, OutputStream out, OutputStream err) {
        return new Invocation(
                folder(),
                Map.copyOf(environment),
                in,
                new PrintStream(out, false, UTF_8),
                new PrintStream(err, true, UTF_8),
                false);
    }

    /** Returns the command line that starts the command as a process. */
    public static List<String> command(String... args) {
        String java = System.getProperty("java.home") + File.separator + "bin" + File.separator + "java";
        List<String> command = new ArrayList<>(List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(args));
        return command;
    }

    /** Starts the command as a real process, with its standard input closed. It is killed when the test ends. */
    public Process start(String... args) throws IOException {
        Process process = startWithOpenInput(args);
        process.getOutputStream().close();
        return process;
    }

    public Process startWithOpenInput(String... args) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command(args)).directory(folder().toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    /** Reads a process's output to its end. */
    public static Outcome finish(Process process) throws IOException, InterruptedException {
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), out, err);
    }

    public static void signal(Process process, String name) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                .start()
                .waitFor();
    }
}
