package dev.gyre.internal.markdown;

import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.permission.SettingSource;
import dev.gyre.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A folder such as {@code .claude/skills}, and whether its files may do more than give text. */
public record DefinitionFolder(Path path, boolean trusted) {
    /** The folders in which a project keeps its configuration, the stronger last. */
    public static final List<String> IN_PROJECT = List.of(".claude", ".gyre");

    /** Returns the user's folders of this name that exist, if the setting sources take them in. */
    public static List<DefinitionFolder> ofUser(ExtensionContext context, String name) {
        List<DefinitionFolder> folders = new ArrayList<>();
        Workspace workspace = context.workspace();
        for (Path home : List.of(workspace.claudeHome(), workspace.gyreHome())) {
            if (context.settingSources().contains(SettingSource.USER) && Files.isDirectory(home.resolve(name))) {
                folders.add(new DefinitionFolder(home.resolve(name), true));
            }
        }
        return folders;
    }

    /** Returns the project's likewise, but for those that are the user's, as they are in the home folder. */
    public static List<DefinitionFolder> ofProject(ExtensionContext context, String name) {
        List<DefinitionFolder> folders = new ArrayList<>();
        for (String home : IN_PROJECT) {
            Path path = context.workspace().folder().resolve(home).resolve(name);
            if (context.settingSources().contains(SettingSource.PROJECT)
                    && Files.isDirectory(path)
                    && ofUser(context, name).stream()
                            .noneMatch(own -> RealPaths.of(own.path).equals(RealPaths.of(path)))) {
                folders.add(new DefinitionFolder(path, context.projectTrusted()));
            }
        }
        return folders;
    }
}
