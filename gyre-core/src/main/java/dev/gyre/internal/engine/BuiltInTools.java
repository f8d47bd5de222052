package dev.gyre.internal.engine;

import dev.gyre.event.Event;
import dev.gyre.extension.Extension;
import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.internal.tool.file.FileTools;
import dev.gyre.internal.tool.shell.JobListener;
import dev.gyre.internal.tool.shell.ShellTools;
import dev.gyre.tool.Tool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The tools that come with Gyre, and the background jobs that they start. */
final class BuiltInTools implements Extension, JobListener {
    private final Session session;
    private final ShellTools shell;
    private final List<Tool> tools = new ArrayList<>();

    BuiltInTools(Session session) {
        this.session = session;
        this.shell = new ShellTools(Sandbox.NONE, Map::of, this);
        tools.addAll(FileTools.all());
        tools.addAll(shell.tools());
    }

    @Override
    public List<Tool> tools() {
        return tools;
    }

    @Override
    public void turnEnding() {
        shell.idle();
    }

    boolean stopJob(String taskId) {
        return shell.stop(taskId);
    }

    @Override
    public void started(String taskId, String callId, String description) {
        session.events().emit(new Event.TaskStarted(taskId, callId, Event.TaskKind.COMMAND, description));
    }

    @Override
    public void ended(String taskId, String callId, String status, Path output, String summary) {
        session.events().emit(new Event.TaskEnded(taskId, callId, status, output, summary));
        session.mailbox().tell("Background job " + taskId + " has ended: " + summary + " Its output is in " + output);
    }

    @Override
    public void close() {
        shell.close();
    }
}
