package dev.gyre.internal.prompt;

import dev.gyre.permission.SettingSource;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What the model is told about its project as a conversation starts.
 *
 * @param environment the folder, platform, date and state of git
 * @param instructions the text of the instruction files, or "" if there are none
 * @param warnings what was left out or cut, and why
 */
public record ProjectContext(String environment, String instructions, List<String> warnings) {
    /**
     * What to gather.
     *
     * @param projectTrusted whether the project's instruction files may import or link to files outside it
     * @param excludes globs of instruction files to skip, matched against absolute paths
     * @param readable whether the permission rules let the model see a file
     */
    public record Options(
            boolean git,
            boolean instructions,
            Set<SettingSource> sources,
            boolean projectTrusted,
            List<String> excludes,
            Predicate<Path> readable) {}

    /** Asks git and reads the instruction files at the same time. What cannot be had becomes a warning. */
    public static ProjectContext gather(Workspace workspace, Options options) {
        Optional<GitState> git = options.git() ? GitState.start(workspace) : Optional.empty();
        Instructions found = new Instructions(workspace, options);
        List<Section> sections = options.instructions() ? Section.distinct(found.atStart()) : List.of();
        List<String> warnings = new ArrayList<>(found.warnings());
        String environment = "# Environment\nWorking folder: " + workspace.folder()
                + "\nPlatform: " + System.getProperty("os.name") + " " + System.getProperty("os.arch")
                + "\nDate: " + LocalDate.now(workspace.clock())
                + git.map(state -> state.describe(warnings::add)).orElse("");
        String instructions = sections.isEmpty()
                ? ""
                : "# Instructions\nFollow these files. They override your defaults, and later ones override earlier ones.\n\n"
                        + Section.render(sections);
        return new ProjectContext(environment, instructions, List.copyOf(warnings));
    }
}
