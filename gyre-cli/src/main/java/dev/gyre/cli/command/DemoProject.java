package dev.gyre.cli.command;

import static java.util.Objects.requireNonNull;

import dev.gyre.cli.io.Invocation;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A small project with a failing test, a home folder and a scripted model, all of which end when this is closed. */
record DemoProject(Path root, ScriptedModel model) implements AutoCloseable {
    static final String PROMPT = "Fix the failing test";
    static final String TEST_COMMAND = "sh test.sh";

    private static final List<String> FILES = List.of("AGENTS.md", "test.sh", "total.sh");

    static DemoProject create() throws IOException {
        Path root = Files.createTempDirectory("gyre-demo").toRealPath();
        Files.createDirectory(root.resolve("home"));
        Path folder = Files.createDirectory(root.resolve("project"));
        for (String name : FILES) {
            try (InputStream content = requireNonNull(DemoProject.class.getResourceAsStream("demo/" + name), name)) {
                Files.copy(content, folder.resolve(name));
            }
        }
        return new DemoProject(root, ScriptedModel.start().keepNoRequests());
    }

    Path folder() {
        return root.resolve("project");
    }

    /** Returns an environment with the user's search path, and none of their keys or settings. */
    Map<String, String> environment(Invocation invocation) {
        Map<String, String> environment = new HashMap<>(model.environment());
        environment.put("HOME", root.resolve("home").toString());
        environment.put("PATH", invocation.environment().getOrDefault("PATH", "/usr/bin:/bin"));
        return environment;
    }

    /** Returns the replies that find the fault, mend it and run the test again. */
    Answer[] repair() {
        Path script = folder().resolve("total.sh");
        Part.Call test = Part.call("Bash", "command", TEST_COMMAND);
        return new Answer[] {
            Answer.of(Part.text("First I'll see how the test fails."), test),
            Answer.of(
                    Part.text("The total is too small. I'll read the script."), Part.call("Read", "file_path", script)),
            Answer.of(
                    Part.text("Each line replaces the total, where it should add to it."),
                    Part.call(
                            "Edit",
                            "file_path",
                            script,
                            "old_string",
                            "$((quantity * price))",
                            "new_string",
                            "$((total + quantity * price))"),
                    test.withId(test.id() + "_again"))
        };
    }

    @Override
    public void close() throws IOException {
        try (model) {
            PrivateFiles.deleteTree(root);
        }
    }
}
