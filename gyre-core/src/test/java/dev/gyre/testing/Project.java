package dev.gyre.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ScriptedModel;
import dev.gyre.testkit.ToolResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A project folder, a home folder and a scripted model, new for each test. Register it as an extension, or
 * {@link #open} and close it by hand.
 */
public final class Project implements BeforeEachCallback, AfterEachCallback, AutoCloseable {
    private final Map<String, String> environment = new HashMap<>();
    private Path root;
    private ScriptedModel model;
    private Gyre gyre;

    public static Project open() {
        Project project = new Project();
        project.beforeEach(null);
        return project;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        try {
            root = Files.createTempDirectory("gyre-test").toRealPath();
            Files.createDirectories(folder());
            Files.createDirectories(home());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        model = ScriptedModel.start();
        environment.putAll(model.environment());
        environment.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", home().toString(), "LANG", "C.UTF-8"));
        gyre = Gyre.builder().environment(environment).build();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        close();
    }

    @Override
    public void close() throws IOException {
        try (ScriptedModel stopped = model) {
            gyre.close();
        } finally {
            PrivateFiles.deleteTree(root);
        }
    }

    public ScriptedModel model() {
        return model;
    }

    public Gyre gyre() {
        return gyre;
    }

    public Map<String, String> environment() {
        return new HashMap<>(environment);
    }

    public Path folder() {
        return root.resolve("project");
    }

    public Path home() {
        return root.resolve("home");
    }

    /** Returns a builder for this project, with default options. */
    public EngineBuilder engine() {
        return gyre.engine(folder());
    }

    public Path path(String name) {
        return folder().resolve(name);
    }

    public Path write(String name, String content) {
        return write(name, content.getBytes(UTF_8));
    }

    public Path write(String name, byte[] content) {
        try {
            Files.createDirectories(path(name).getParent());
            return Files.write(path(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Plays one turn with these answers on a new engine, and returns its events. */
    public List<Event> play(EngineBuilder builder, Answer... answers) {
        model.reply(answers);
        try (QueryEngine engine = builder.open()) {
            return events(engine.submitMessage("Do the task."));
        }
    }

    /** Returns the result of an answer's first call, as the model last saw it. */
    public ToolResult resultOf(Answer call) {
        return model.lastRequest().resultOf(call);
    }

    public static List<Event> events(Turn turn) {
        List<Event> events = new ArrayList<>();
        turn.forEach(events::add);
        return events;
    }

    public static <E extends Event> List<E> only(Class<E> kind, List<Event> events) {
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public static Result result(List<Event> events) {
        return (Result) events.getLast();
    }
}
