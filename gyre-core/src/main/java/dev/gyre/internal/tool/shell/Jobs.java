package dev.gyre.internal.tool.shell;

import dev.gyre.internal.output.Capture;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.tool.Access;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The background jobs of one conversation. A virtual thread follows each, and is interrupted to stop it. */
final class Jobs implements AutoCloseable {
    private static final int MAX_RUNNING = 64;
    private static final int CAPTURE_CHARS = 1_000;
    private static final Duration STOP_WAIT = Duration.ofSeconds(2);

    private final Map<String, Thread> running = new ConcurrentHashMap<>();
    private final Shells shells;
    private final JobListener listener;

    Jobs(Shells shells, JobListener listener) {
        this.shells = shells;
        this.listener = listener;
    }

    ToolOutput start(Access.Command command, String description, Duration limit, ToolContext context) {
        if (running.size() >= MAX_RUNNING) {
            throw new ToolException(MAX_RUNNING + " background jobs are running. Stop one with TaskStop first.");
        }
        String id = "b" + Ids.next().substring(0, 8);
        String callId = context.callId();
        Path output = context.newOutputFile();
        Capture capture = Capture.into(output, CAPTURE_CHARS);
        Shell shell;
        try {
            shell = shells.start(command, context.workspace(), capture);
        } catch (RuntimeException e) {
            capture.finish(0);
            throw e;
        }
        Thread follower = Thread.ofVirtual().name("gyre-job").unstarted(() -> {
            Shell.Ending ending = shell.awaitAll(limit);
            Thread.interrupted(); // the listener may write to a channel, which an interrupt would close
            capture.finish(CAPTURE_CHARS);
            running.remove(id);
            String summary = "Background job \"" + description + "\" " + outcome(ending, limit)
                    + capture.failure().map(failure -> ". " + failure).orElse("");
            listener.ended(id, callId, status(ending), output, summary);
        });
        running.put(id, follower);
        try {
            listener.started(id, callId, description);
        } finally {
            follower.start();
        }
        return ToolOutput.of("Started background job " + id + ". Its output goes to " + output)
                .withDetails(Json.object().put("backgroundTaskId", id).put("outputFile", output.toString()));
    }

    /** Kills a job's whole tree. Returns false if no such job is running. */
    boolean stop(String id) {
        Thread follower = running.get(id);
        if (follower == null) {
            return false;
        }
        follower.interrupt();
        try {
            follower.join(STOP_WAIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    Set<String> ids() {
        return new TreeSet<>(running.keySet());
    }

    @Override
    public void close() {
        running.values().forEach(Thread::interrupt);
        ids().forEach(this::stop);
    }

    private static String status(Shell.Ending ending) {
        if (ending.cause() == Shell.Cause.INTERRUPTED) {
            return "stopped";
        }
        return ending.succeeded() ? "completed" : "failed";
    }

    private static String outcome(Shell.Ending ending, Duration limit) {
        return switch (ending.cause()) {
            case EXITED -> "ended with exit code " + ending.exitCode();
            case TIMED_OUT -> "timed out after " + limit.toMillis() + " ms";
            case INTERRUPTED -> "was stopped";
        };
    }
}
