package dev.gyre.internal.tool.shell;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import tools.jackson.databind.node.ObjectNode;

/** Stops a background job. */
final class TaskStopTool implements Tool {
    private final Jobs jobs;

    TaskStopTool(Jobs jobs) {
        this.jobs = jobs;
    }

    @Override
    public ToolSpec spec() {
        ObjectNode schema = Json.object().put("type", "object");
        schema.putObject("properties").putObject("task_id").put("type", "string");
        schema.putArray("required").add("task_id");
        return new ToolSpec("TaskStop", "Stops a background job.", schema);
    }

    @Override
    public Action prepare(ObjectNode json, ToolContext context) {
        Input input = new Input(json);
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
