package dev.gyre.internal.skill;

import static java.util.stream.Collectors.joining;

import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Loads a skill for the model. Its description lists them, so whoever has the tool has the list. */
final class SkillTool implements Tool {
    /** Past this the descriptions are shortened, all alike. */
    private static final int MAX_LISTING_CHARS = 16_000;

    private static final String SCHEMA =
            "{\"type\":\"object\",\"properties\":{\"skill\":{\"type\":\"string\"},\"args\":{\"type\":\"string\"}},\"required\":[\"skill\"]}";

    /** Turns a skill into its text. */
    @FunctionalInterface
    interface Expander {
        String expand(Skill skill, String arguments, SkillUse.ToolCaller tools);
    }

    private final List<Skill> skills;
    private final Expander expander;
    private final ToolSpec spec;

    SkillTool(List<Skill> skills, Expander expander) {
        this.skills = skills;
        this.expander = expander;
        this.spec = ToolSpec.of(
                "Skill",
                "Loads a skill's instructions. If one fits the task, load it before you start, and follow it.\n"
                        + listing(skills),
                SCHEMA);
    }

    static String listing(List<Skill> skills) {
        boolean fits =
                skills.stream().mapToInt(skill -> skill.description().length()).sum() <= MAX_LISTING_CHARS;
        int share = fits ? MAX_LISTING_CHARS : MAX_LISTING_CHARS / skills.size();
        return skills.stream()
                .map(skill -> "- " + skill.name() + ": " + Texts.brief(skill.description(), share))
                .collect(joining("\n"));
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    @Override
    public Action prepare(ObjectNode json, ToolContext context) {
        Input input = new Input(json);
        String name = input.text("skill").strip().replaceFirst("^/", "");
        String arguments = input.optionalText("args").orElse("");
        Skill skill = skills.stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ToolException("There is no skill named " + name + ". The skills are: "
                        + Texts.brief(skills.stream().map(Skill::name).collect(joining(", ")), 1_000)));
        return new Action(
                new Access.Delegation(name, false),
                () -> ToolOutput.of(expander.expand(skill, arguments, context::callUnasked)));
    }

    /** Instructions are of no use with their middle cut out. */
    @Override
    public int maxResultSizeChars() {
        return 200_000;
    }
}
