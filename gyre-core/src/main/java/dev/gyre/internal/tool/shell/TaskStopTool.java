package dev.gyre.internal.tool.shell;

import dev.gyre.internal.tool.BuiltInTool;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;

/** Stops a background job. */
final class TaskStopTool extends BuiltInTool {
    private static final ToolSpec SPEC = ToolSpec.of(
            "TaskStop",
            "Stops a background job.",
            "{\"type\":\"object\",\"properties\":{\"task_id\":{\"type\":\"string\"}},\"required\":[\"task_id\"]}");

    private final Jobs jobs;

    TaskStopTool(Jobs jobs) {
        super(SPEC);
        this.jobs = jobs;
    }

    @Override
    protected Action prepare(Input input, ToolContext context) {
        String id = input.optionalText("task_id")
                .or(() -> input.optionalText("shell_id"))
                .orElseThrow(() -> Input.invalid("task_id", "is required"));
        return new Action(
                Access.HARMLESS,
                () -> jobs.stop(id)
                        ? ToolOutput.of("Stopped " + id + ".")
                        : ToolOutput.error("No job " + id + " is running. Running jobs: " + jobs.ids()));
    }
}
