package dev.gyre.internal.skill;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns a skill into its text, and lets its rules hold for the running turn.
 *
 * @param tools runs the skill's shell commands, under the rules of the agent that uses it
 */
record SkillUse(ExtensionContext context, Skill skill, ToolCaller tools) {
    @FunctionalInterface
    interface ToolCaller {
        ToolOutput call(String tool, ObjectNode input);
    }

    private static final List<String> UNSUPPORTED =
            List.of("hooks", "context", "agent", "background", "effort", "shell");

    /** Returns the text. If one of its commands fails or would need approval, it throws a {@link ToolException}. */
    String expand(String arguments) {
        warnOfWhatIsIgnored();
        Template template = new Template(
                arguments,
                skill.content().words("arguments"),
                Map.of(
                        "CLAUDE_SESSION_ID", context.sessionId(),
                        "CLAUDE_SKILL_DIR", skill.folder().toString(),
                        "CLAUDE_PROJECT_DIR", context.workspace().folder().toString()));
        try {
            context.denyForTurn(
                    skill.disallowedTools().stream().map(template::fillRule).toList());
            context.allowForTurn(
                    skill.allowedTools().stream().map(template::fillRule).toList());
            boolean runsCommands = skill.trusted()
                    && !context.settings().path("disableSkillShellExecution").asBoolean(false);
            String text = template.fill(skill.content().body(), runsCommands ? this::run : null);
            return skill.isCommand()
                    ? text
                    : "The skill " + skill.name() + ", whose files are in " + skill.folder() + ":\n\n" + text;
        } catch (GyreException e) {
            throw new ToolException(skill.name() + " cannot be used. " + Texts.describe(e), e);
        }
    }

    private String run(String command) {
        ToolOutput output = tools.call("Bash", Json.object().put("command", command));
        if (output.isError()) {
            throw new GyreException(
                    "Its command `" + Texts.brief(command, 200) + "` failed or is not allowed: " + output.text());
        }
        return output.text().strip();
    }

    private void warnOfWhatIsIgnored() {
        List<String> unsupported =
                UNSUPPORTED.stream().filter(skill.content().fields()::has).toList();
        if (!unsupported.isEmpty()) {
            context.emit(new Event.Warning(
                    "skills",
                    skill.name() + " sets fields that Gyre ignores: " + String.join(", ", unsupported) + "."));
        }
        if (!skill.trusted() && skill.asksForPowers()) {
            context.emit(
                    new Event.Warning(
                            "untrusted_project",
                            skill.name()
                                    + " is not trusted, so it is used as plain text, without its shell commands, allowed-tools and model."));
        }
    }
}
