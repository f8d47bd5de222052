package dev.gyre.internal.tool.shell;

import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.tool.Tool;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The shell of one conversation: its tools, and the processes that they start. Thread-safe. */
public final class ShellTools implements AutoCloseable {
    private final Sandbox sandbox;
    private final Shells shells;
    private final Jobs jobs;

    /**
     * @param sandbox is closed with this
     * @param extraEnvironment variables on top of the workspace's, asked for before each command
     */
    public ShellTools(Sandbox sandbox, Supplier<Map<String, String>> extraEnvironment, JobListener listener) {
        this.sandbox = sandbox;
        this.shells = new Shells(sandbox, extraEnvironment);
        this.jobs = new Jobs(shells, listener);
    }

    public List<Tool> tools() {
        return List.of(new BashTool(sandbox, shells, jobs), new TaskStopTool(jobs));
    }

    /** Kills a background job with all that it started. Returns false if no such job is running. */
    public boolean stop(String taskId) {
        return jobs.stop(taskId);
    }

    /** Lets go of the shell that was kept ready for the next command. Call it at the end of each turn. */
    public void idle() {
        shells.releaseSpare();
    }

    /** Stops the background jobs, and kills whatever else commands have left running. */
    @Override
    public void close() {
        try (sandbox;
                shells) {
            jobs.close();
        }
    }
}
