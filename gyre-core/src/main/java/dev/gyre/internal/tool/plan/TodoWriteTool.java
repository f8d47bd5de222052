package dev.gyre.internal.tool.plan;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.StateKeys;
import dev.gyre.internal.tool.BuiltInTool;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the model's task list, for front ends to show and for a resumed conversation to find. */
final class TodoWriteTool extends BuiltInTool {
    private static final List<String> STATUSES = List.of("pending", "in_progress", "completed");
    private static final ToolSpec SPEC = ToolSpec.of(
            "TodoWrite",
            "Replaces the task list that the user sees. Only for long work of many steps; send it along with other calls.",
            """
            {"type":"object","properties":{"todos":{"type":"array","items":{"type":"object","properties":{
            "content":{"type":"string"},"status":{"type":"string","enum":["pending","in_progress","completed"]},
            "activeForm":{"type":"string","description":"Such as: Running tests"}},
            "required":["content","status"]}}},"required":["todos"]}""");

    TodoWriteTool() {
        super(SPEC);
    }

    @Override
    protected Action prepare(Input input, ToolContext context) {
        ArrayNode todos = Json.array(input.list("todos"), TodoWriteTool::todo);
        return new Action(
                Access.HARMLESS,
                () -> ToolOutput.of("Saved.")
                        .withState(StateKeys.TODOS, todos)
                        .withDetails(Json.object().set("todos", todos)));
    }

    private static ObjectNode todo(Input item) {
        String content = item.text("content");
        String status = item.text("status");
        if (content.isBlank()) {
            throw Input.invalid("content", "must not be empty");
        }
        if (!STATUSES.contains(status)) {
            throw Input.invalid("status", "must be one of " + String.join(", ", STATUSES));
        }
        return Json.object()
                .put("content", content)
                .put("status", status)
                .put("activeForm", item.optionalText("activeForm").orElse(content));
    }
}
