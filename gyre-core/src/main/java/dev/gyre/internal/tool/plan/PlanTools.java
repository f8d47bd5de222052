package dev.gyre.internal.tool.plan;

import dev.gyre.tool.Tool;
import java.util.List;

/** TodoWrite, AskUserQuestion and ExitPlanMode. */
public final class PlanTools {
    private PlanTools() {}

    /** Returns one conversation's tools. {@code leavePlanMode} runs when the user has approved a plan. */
    public static List<Tool> all(Runnable leavePlanMode) {
        return List.of(new TodoWriteTool(), new AskUserQuestionTool(), new ExitPlanModeTool(leavePlanMode));
    }
}
