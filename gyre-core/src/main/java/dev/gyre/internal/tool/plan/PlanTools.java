package dev.gyre.internal.tool.plan;

import dev.gyre.tool.Tool;
import java.util.List;
import java.util.Set;

/** TodoWrite, AskUserQuestion and ExitPlanMode. */
public final class PlanTools {
    /** The tools that put a question to the user. With nobody to answer, they would only cost tokens. */
    public static final Set<String> INTERACTIVE = Set.of("AskUserQuestion", "ExitPlanMode");

    private PlanTools() {}

    /** Returns one conversation's tools. {@code leavePlanMode} runs when the user has approved a plan. */
    public static List<Tool> all(Runnable leavePlanMode) {
        return List.of(new TodoWriteTool(), new AskUserQuestionTool(), new ExitPlanModeTool(leavePlanMode));
    }
}
