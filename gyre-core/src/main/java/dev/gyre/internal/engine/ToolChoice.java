package dev.gyre.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.event.Event;
import dev.gyre.internal.agent.Subagents;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.tool.ToolNames;
import dev.gyre.permission.Behavior;
import dev.gyre.tool.Access;
import dev.gyre.tool.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Decides which tools the model is offered. */
final class ToolChoice {
    private static final String WEB_SEARCH = "WebSearch";
    /** The tools that come with Gyre, which the caller can choose among by name. */
    private static final Set<String> BUILT_IN = Set.of(
            "Read",
            "Write",
            "Edit",
            "Bash",
            "TaskStop",
            "Glob",
            "Grep",
            "WebFetch",
            WEB_SEARCH,
            "TodoWrite",
            "AskUserQuestion",
            "ExitPlanMode",
            "Skill",
            ToolNames.AGENT);

    private ToolChoice() {}

    /** Warns of chosen tools that do not exist. That is no error, as a host may name tools that only other agents have. */
    static void warnOfUnknown(Session session) {
        for (String name : requireNonNullElse(session.options().builtInTools, Set.<String>of())) {
            if (!BUILT_IN.contains(name)) {
                session.events()
                        .emit(new Event.Warning(
                                "tools",
                                "Gyre has no built-in tool named " + name + ". It has: "
                                        + String.join(", ", new TreeSet<>(BUILT_IN)) + "."));
            }
        }
    }

    /** Returns a new list of the main agent's tools. */
    static List<Tool> ofMainAgent(Session session) {
        List<Tool> tools = available(session);
        session.subagents()
                .mainAgent()
                .ifPresent(
                        agent -> tools.removeIf(tool -> !agent.has(tool.spec().name())));
        if (session.options().coordinator) {
            tools.removeIf(
                    tool -> !Subagents.DELEGATION_TOOLS.contains(tool.spec().name()));
        }
        return tools;
    }

    /** Returns a new list of the tools that the caller has chosen and no deny rule hides. */
    static List<Tool> available(Session session) {
        List<Tool> tools = new ArrayList<>(session.extensions().tools());
        tools.removeIf(tool -> !isChosen(session, tool.spec().name()));
        tools.addAll(session.options().tools);
        tools.removeIf(tool -> session.permissions().hides(tool.spec().name()));
        return tools;
    }

    /** The provider runs its search by itself and bills for it, with no chance to ask, so it takes an allow rule. */
    static boolean allowsWebSearch(Session session, Permissions permissions) {
        return isChosen(session, WEB_SEARCH)
                && permissions.judge(WEB_SEARCH, Json.object(), Access.UNKNOWN).behavior() == Behavior.ALLOW;
    }

    private static boolean isChosen(Session session, String name) {
        Set<String> chosen = session.options().builtInTools;
        return chosen == null || !BUILT_IN.contains(name) || chosen.contains(name);
    }
}
