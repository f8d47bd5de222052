package dev.gyre.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ScriptedModel;
import dev.gyre.testkit.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Folders and a scripted model for one test. */
final class Harness implements BeforeEachCallback, AfterEachCallback {
    final Map<String, String> environment = new HashMap<>();
    Path folder;
    Path home;
    ScriptedModel model;
    private Gyre gyre;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        home = Files.createTempDirectory("gyre-mcp").toRealPath();
        folder = Files.createDirectory(home.resolve("project"));
        model = ScriptedModel.start();
        environment.put("HOME", home.toString());
        environment.put("PATH", System.getenv("PATH"));
        environment.put("GYRE_MCP_WAIT_MS", "60000");
        environment.put("MCP_TIMEOUT", "60000");
        environment.putAll(model.environment());
        gyre = Gyre.builder().environment(environment).build();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        gyre.close();
        PrivateFiles.deleteTree(home);
        model.close();
    }

    /** Returns an engine that may call the tools of a server named {@code s}. */
    EngineBuilder engine(Mcp.Builder mcp) {
        return gyre.engine(folder)
                .environment(environment)
                .bare()
                .extension(mcp.build())
                .allow("mcp__s");
    }

    EngineBuilder engine(McpServer server) {
        return engine(Mcp.builder().server("s", server));
    }

    /** Plays a turn in which the model gives these answers and then finishes. */
    List<Event> play(QueryEngine engine, Answer... answers) {
        model.reply(answers).reply(Answer.text("Done."));
        List<Event> events = new ArrayList<>();
        engine.submitMessage("Go.").forEach(events::add);
        assertThat(((Result) events.getLast()).errors()).isEmpty();
        return events;
    }

    List<Event> play(EngineBuilder builder, Answer... answers) {
        try (QueryEngine engine = builder.open()) {
            return play(engine, answers);
        }
    }

    /** Plays a turn with one call, and returns its result as the model got it. */
    ToolResult call(QueryEngine engine, String tool, Object... input) {
        Answer call = Answer.call(tool, input);
        play(engine, call);
        return resultOf(call);
    }

    ToolResult resultOf(Answer call) {
        return model.lastRequest().resultOf(call);
    }

    List<String> offeredTools() {
        return model.lastRequest().toolNames().stream()
                .filter(name -> name.startsWith("mcp__"))
                .toList();
    }

    Path write(Path file, String content) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    static McpServers servers(QueryEngine engine) {
        return engine.extension(McpServers.class).orElseThrow();
    }

    static List<String> warnings(List<Event> events) {
        return ((Result) events.getLast()).diagnostics();
    }

    static List<String> progress(List<Event> events) {
        return events.stream()
                .map(event -> event instanceof Event.Progress progress ? progress.message() : "")
                .filter(message -> !message.isEmpty())
                .toList();
    }

    /** Returns the command that runs a class of the tests, with an ASCII charset as its default. */
    static List<String> java(Class<?> main) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dfile.encoding=US-ASCII",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
    }
}
