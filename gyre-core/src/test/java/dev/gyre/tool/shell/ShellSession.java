package dev.gyre.tool.shell;

import static java.util.Objects.requireNonNull;

import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.tool.shell.JobListener;
import dev.gyre.internal.tool.shell.ShellTools;
import dev.gyre.tool.FileState;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The shell tools of one conversation, driven as the loop drives them. */
final class ShellSession implements ToolContext, JobListener, AutoCloseable {
    record JobEnd(String taskId, String status, Path output, String summary) {}

    final BlockingQueue<JobEnd> jobEnds = new LinkedBlockingQueue<>();
    final Map<String, String> extraEnvironment = new ConcurrentHashMap<>();
    final ShellTools shell;
    Path outputs;

    private final Map<String, JsonNode> state = new ConcurrentHashMap<>();
    private final Workspace workspace;

    ShellSession(Workspace workspace, Sandbox sandbox) {
        this.workspace = workspace;
        this.outputs = workspace.gyreHome();
        this.shell = new ShellTools(sandbox, () -> extraEnvironment, this);
    }

    /** Makes a project and a home below {@code root}. */
    static Workspace workspaceIn(Path root) throws IOException {
        Path real = root.toRealPath();
        Path gyreHome = Files.createDirectories(real.resolve("home/.gyre"));
        Map<String, String> environment = Map.of(
                "PATH",
                System.getenv("PATH"),
                "HOME",
                real + "/home",
                "ANTHROPIC_API_KEY",
                "dummy-key",
                "COLOUR",
                "teal");
        return new Workspace(
                Files.createDirectories(real.resolve("project")), environment, gyreHome, Clock.systemUTC());
    }

    static ObjectNode command(String command) {
        return Json.object().put("command", command);
    }

    ToolOutput bash(String command) throws Exception {
        return bash(command(command));
    }

    ToolOutput bash(ObjectNode input) throws Exception {
        ToolOutput output = shell.tools().getFirst().prepare(input, this).work().call();
        state.putAll(output.state());
        return output;
    }

    ToolOutput taskStop(String id) throws Exception {
        return shell.tools()
                .getLast()
                .prepare(Json.object().put("task_id", id), this)
                .work()
                .call();
    }

    /** Starts a background job, and returns its id. */
    String job(ObjectNode input) throws Exception {
        return requireNonNull(bash(input.put("run_in_background", true)).details())
                .path("backgroundTaskId")
                .asString();
    }

    JobEnd nextJobEnd() throws InterruptedException {
        return requireNonNull(jobEnds.poll(20, TimeUnit.SECONDS), "no job ended");
    }

    @Override
    public void started(String taskId, String callId, String description) {}

    @Override
    public void ended(String taskId, String callId, String status, Path output, String summary) {
        jobEnds.add(new JobEnd(taskId, status, output, summary));
    }

    @Override
    public String sessionId() {
        return "session";
    }

    @Override
    public String callId() {
        return "call";
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    @Override
    public Map<String, Object> hostState() {
        return Map.of();
    }

    @Override
    public Optional<JsonNode> recall(String key) {
        return Optional.ofNullable(state.get(key));
    }

    @Override
    public Optional<FileState> fileState(Path realPath) {
        return Optional.empty();
    }

    @Override
    public Predicate<Path> readable() {
        return path -> true;
    }

    @Override
    public int resultLimit() {
        return 2_000;
    }

    @Override
    public Path newOutputFile() {
        return outputs.resolve(Ids.next() + ".txt");
    }

    @Override
    public ToolOutput callUnasked(String tool, ObjectNode input) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void progress(String message) {}

    @Override
    public void close() {
        shell.close();
    }
}
