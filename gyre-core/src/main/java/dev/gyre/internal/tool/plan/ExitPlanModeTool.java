package dev.gyre.internal.tool.plan;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.tool.BuiltInTool;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;

/** Puts a plan to the user. Allowing the call approves the plan; denying it keeps the conversation in plan mode. */
final class ExitPlanModeTool extends BuiltInTool {
    private static final ToolSpec SPEC = ToolSpec.of(
            "ExitPlanMode",
            "In plan mode, asks the user to approve your finished plan, so that you may start changing things.",
            """
            {"type":"object","properties":{"plan":{"type":"string","description":"In Markdown"}},"required":["plan"]}""");

    private final Runnable leavePlanMode;

    ExitPlanModeTool(Runnable leavePlanMode) {
        super(SPEC);
        this.leavePlanMode = leavePlanMode;
    }

    @Override
    protected Action prepare(Input input, ToolContext context) {
        // A host may allow the call with an input of its own, which need not repeat the plan.
        String plan = input.optionalText("plan").orElse("");
        return new Action(Access.INTERACTION, () -> {
            leavePlanMode.run();
            // The host may have edited the plan, so the model is told which one was approved.
            return ToolOutput.of(
                            ("The user approved the plan, and plan mode is over. Carry it out.\n\n" + plan).strip())
                    .withDetails(Json.object().put("plan", plan));
        });
    }
}
