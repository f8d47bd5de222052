package dev.gyre.internal.prompt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.process.ChildEnvironment;
import dev.gyre.internal.process.PipeThreads;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs git so that it writes nothing and starts no program that a repository's configuration names, content filters
 * aside: {@link GitState} turns those off by name. All commands of one query share a time limit.
 *
 * <p>These processes start without the watchdog, which would slow every first answer. They take no locks and have no
 * children, so one that outlives the JVM does no harm, and ends when it next writes.
 */
final class GitQuery {
    static final int MAX_OUTPUT_BYTES = 64 * 1024;
    static final String EMPTY_VARIABLE = "GYRE_EMPTY";

    private static final Duration LIMIT = Duration.ofSeconds(5);
    private static final List<String> INERT = List.of(
            "--no-optional-locks",
            "--no-pager",
            "--work-tree=.",
            "-c",
            "core.fsmonitor=",
            "-c",
            "core.hooksPath=/dev/null",
            "-c",
            "core.quotePath=false");

    private final Path git;
    private final Path root;
    private final Map<String, String> environment;
    private final long deadline = System.nanoTime() + LIMIT.toNanos();

    /** What git printed, which is not complete if it reached the size limit. */
    record Output(int exitCode, String text, boolean complete) {}

    GitQuery(Path git, Path root, Workspace workspace) {
        this.git = git;
        this.root = root;
        environment = ChildEnvironment.of(workspace);
        environment.keySet().removeAll(Set.of("GIT_DIR", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_CONFIG"));
        // A partial clone would fetch missing objects, through a transport that its configuration names.
        environment.putAll(
                Map.of("GIT_NO_LAZY_FETCH", "1", "GIT_ALLOW_PROTOCOL", "none", "LC_ALL", "C", EMPTY_VARIABLE, ""));
    }

    /** Starts a command. The future holds nothing if git could not start or ran out of time. */
    CompletableFuture<Optional<Output>> start(List<String> arguments) {
        return CompletableFuture.supplyAsync(() -> run(arguments), PipeThreads.EXECUTOR);
    }

    private Optional<Output> run(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(git.toString()));
        command.addAll(INERT);
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(root.toFile()).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            try {
                process.getOutputStream().close();
                FutureTask<Output> output = new FutureTask<>(() -> read(process));
                PipeThreads.EXECUTOR.execute(output);
                return Optional.of(output.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException | ExecutionException | TimeoutException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    private static Output read(Process process) throws IOException, InterruptedException {
        byte[] bytes = process.getInputStream().readNBytes(MAX_OUTPUT_BYTES);
        boolean complete = bytes.length < MAX_OUTPUT_BYTES;
        return new Output(complete ? process.waitFor() : 0, new String(bytes, UTF_8), complete);
    }
}
