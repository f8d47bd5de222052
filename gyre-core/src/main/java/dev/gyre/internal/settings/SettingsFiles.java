package dev.gyre.internal.settings;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import dev.gyre.permission.SettingSource;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where settings are kept. */
public final class SettingsFiles {
    private static final String SHARED = "settings.json";
    private static final String LOCAL = "settings.local.json";

    private SettingsFiles() {}

    /** Returns the file of one level that Gyre itself writes. */
    public static Path own(Workspace workspace, SettingSource source) {
        return of(workspace, source).getLast();
    }

    /** Returns Claude Code's file of one level, and then Gyre's. */
    static List<Path> of(Workspace workspace, SettingSource source) {
        if (source == SettingSource.USER) {
            return List.of(
                    workspace.claudeHome().resolve(SHARED), workspace.gyreHome().resolve(SHARED));
        }
        String name = source == SettingSource.LOCAL ? LOCAL : SHARED;
        Path project = workspace.folder();
        return List.of(
                project.resolve(".claude").resolve(name),
                project.resolve(".gyre").resolve(name));
    }

    /** Returns the file in which Claude Code keeps the user's trust in projects and their MCP servers. */
    public static Path claudeState(Workspace workspace) {
        Path folder = workspace.variable("CLAUDE_CONFIG_DIR").isPresent() ? workspace.claudeHome() : workspace.home();
        return folder.resolve(".claude.json");
    }

    /** Returns the folders in which an administrator keeps settings for the whole machine. */
    public static List<Path> managedFolders() {
        return System.getProperty("os.name").startsWith("Mac")
                ? List.of(
                        Path.of("/Library/Application Support/ClaudeCode"),
                        Path.of("/Library/Application Support/Gyre"))
                : List.of(Path.of("/etc/claude-code"), Path.of("/etc/gyre"));
    }

    /** Returns the files in a managed folder, from the weakest to the strongest. */
    static List<Path> managedIn(Path folder) {
        List<Path> files = new ArrayList<>();
        files.add(folder.resolve("managed-settings.json"));
        Path dropIns = folder.resolve("managed-settings.d");
        if (Files.isDirectory(dropIns)) {
            try (Stream<Path> listed = Files.list(dropIns)) {
                listed.filter(file -> file.getFileName().toString().matches("[^.].*\\.json"))
                        .sorted()
                        .forEach(files::add);
            } catch (IOException e) {
                throw new GyreException("Cannot read " + dropIns + ": " + Texts.describe(e), e);
            }
        }
        return files;
    }
}
