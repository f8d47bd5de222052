package dev.gyre.internal.skill;

import dev.gyre.internal.markdown.FrontMatter;
import dev.gyre.internal.support.Texts;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A skill, or a command, which is a skill in one file.
 *
 * @param folder holds the files that it may refer to, as a real path
 * @param trusted whether it may run commands, grant tools and choose a model. If not, it is only text.
 * @param forModel whether the model may load it
 * @param forUser whether it is a slash command
 */
record Skill(
        String name,
        boolean isCommand,
        Path folder,
        FrontMatter content,
        boolean trusted,
        boolean forModel,
        boolean forUser) {
    private static final int MAX_DESCRIPTION_CHARS = 1_000;

    /** A command is shown to the model only if its author has described it. */
    static Skill of(String name, boolean isCommand, Path folder, FrontMatter content, boolean trusted) {
        boolean forModel = !content.flag("disable-model-invocation", false)
                && (!isCommand || content.text("description").isPresent());
        return new Skill(name, isCommand, folder, content, trusted, forModel, content.flag("user-invocable", true));
    }

    /** Returns one line, by default of the first paragraph. */
    String description() {
        String written = content.text("description")
                .orElseGet(
                        () -> content.body().strip().split("\\n\\s*\\n", 2)[0].replaceFirst("^#+\\s*", ""));
        return Texts.brief(
                (written + " " + content.text("when_to_use").orElse("")).replaceAll("\\s+", " "),
                MAX_DESCRIPTION_CHARS);
    }

    List<String> allowedTools() {
        return trusted ? content.words("allowed-tools") : List.of();
    }

    List<String> disallowedTools() {
        return content.words("disallowed-tools");
    }

    Optional<String> model() {
        return content.text("model").filter(model -> trusted && !model.equalsIgnoreCase("inherit"));
    }

    /** Returns whether using it does more than send its text. */
    boolean asksForPowers() {
        return content.text("allowed-tools").isPresent()
                || content.text("model").isPresent()
                || Template.runsCommands(content.body());
    }
}
