package dev.gyre.internal.engine;

import dev.gyre.event.Event;
import dev.gyre.extension.Advice;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.internal.tool.plan.PlanTools;
import dev.gyre.internal.tool.shell.JobListener;
import dev.gyre.internal.tool.shell.ShellTools;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.tool.Tool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The tools that come with Gyre, and the background jobs that they start. */
final class BuiltInTools implements Extension, JobListener {

    private final Session session;
    private final ShellTools shell;
    private final List<Tool> tools = new ArrayList<>();

    BuiltInTools(Session session, Supplier<Map<String, String>> shellEnvironment) {
        this.session = session;
        Sandbox sandbox = Sandbox.open(
                session.workspace(),
                session.settings(),
                session.permissions(),
                warning -> session.events().emit(new Event.Warning("sandbox", warning)));
        this.shell = new ShellTools(sandbox, shellEnvironment, this);
        tools.addAll(session.shared().tools());
        tools.addAll(shell.tools());
        boolean someoneAnswers = session.options().permissionCallback != null
                || session.options().builtInTools != null
                || session.permissions().mode() == PermissionMode.PLAN;
        PlanTools.all(this::leavePlanMode).stream()
                .filter(tool -> someoneAnswers
                        || !PlanTools.INTERACTIVE.contains(tool.spec().name()))
                .forEach(tools::add);
    }

    /** The approval may have set a mode already. */
    private void leavePlanMode() {
        if (session.permissions().mode() == PermissionMode.PLAN) {
            session.permissions()
                    .apply(new PermissionUpdate.Mode(PermissionMode.DEFAULT, PermissionUpdate.Destination.SESSION));
        }
    }

    @Override
    public List<Tool> tools() {
        return tools;
    }

    /** The host answers a question by adding to the call's input, so the model must not be able to answer for the user. */
    @Override
    public Advice beforeCall(Call call) {
        boolean forged = call.toolCall().name().equals("AskUserQuestion")
                && !call.toolCall().input().path("answers").isEmpty();
        return forged ? Advice.of(Advice.Ruling.FAIL, "Leave out `answers`: only the user gives them.") : Advice.NONE;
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
        session.mailbox().tell("Background job " + taskId + " has ended: " + summary + ". Its output is in " + output);
    }

    @Override
    public void close() {
        shell.close();
    }
}
