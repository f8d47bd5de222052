package dev.gyre.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/** A project, a home and a third folder, side by side in a temporary folder. */
public final class Sandpit {
    public final Path project;
    public final Path home;
    public final Path outside;
    public final Workspace workspace;

    public Sandpit(Path root) throws IOException {
        project = Files.createDirectory(root.toRealPath().resolve("project"));
        home = Files.createDirectory(project.resolveSibling("home"));
        outside = Files.createDirectory(project.resolveSibling("outside"));
        Map<String, String> environment = Map.of("HOME", home.toString(), "PATH", "/usr/bin:/bin");
        workspace = new Workspace(project, environment, home.resolve(".gyre"), Clock.systemUTC());
    }

    /** Writes a file, with {@code ~/} for the home folder. */
    public Path write(String path, String content) throws IOException {
        Path file = workspace.resolve(path).normalize();
        Files.createDirectories(requireNonNull(file.getParent()));
        return Files.writeString(file, content);
    }

    public void link(String path, Path target) throws IOException {
        Files.createSymbolicLink(workspace.resolve(path), target);
    }

    public Settings settings(Trust trust, String... extra) {
        return Settings.load(
                workspace, new SettingsOptions(EnumSet.allOf(SettingSource.class), List.of(extra), List.of(), trust));
    }
}
