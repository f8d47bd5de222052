package dev.gyre.bench;

import dev.gyre.session.FileSessionStore;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A temporary project and home, in which the real command talks to a scripted model and sees none of the user's keys. */
final class Scratch implements AutoCloseable {
    private final Workshop workshop = new Workshop();
    final Path project = workshop.newFolder();
    final Path home = workshop.newFolder();
    final Path output = workshop.newFolder().resolve("output");
    final FileSessionStore store = new FileSessionStore(home.resolve(".gyre"));
    final ScriptedModel model = ScriptedModel.start().keepNoRequests();

    Scratch() throws IOException {}

    ProcessBuilder command(String... args) {
        List<String> command = new ArrayList<>(List.of(System.getProperty("gyre.root") + "/gyre"));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command).directory(project.toFile());
        builder.environment().keySet().retainAll(List.of("PATH", "LANG", "GYRE_JAVA_HOME", "GYRE_JAVA_OPTS"));
        builder.environment().put("HOME", home.toString());
        builder.environment().putAll(model.environment());
        return builder;
    }

    /** Starts the command, with its standard output going to {@link #output}. */
    Process start(String... args) throws IOException {
        ProcessBuilder builder = command(args);
        builder.redirectOutput(output.toFile()).redirectError(ProcessBuilder.Redirect.INHERIT);
        Process process = builder.start();
        process.getOutputStream().close();
        return process;
    }

    /** Runs the command to its end, and returns the milliseconds that it took. */
    double run(String... args) throws IOException, InterruptedException {
        long start = System.nanoTime();
        if (start(args).waitFor() != 0) {
            throw new AssertionError("The command failed: " + Files.readString(output));
        }
        return (System.nanoTime() - start) / 1e6;
    }

    @Override
    public void close() throws IOException {
        try (model) { // fails if any request broke a rule of the API
            workshop.close();
        }
    }
}
