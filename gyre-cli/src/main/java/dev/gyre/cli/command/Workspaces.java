package dev.gyre.cli.command;

import dev.gyre.Gyre;
import dev.gyre.cli.io.Invocation;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.settings.SettingsOptions;
import dev.gyre.permission.Trust;
import dev.gyre.workspace.Workspace;
import java.time.Clock;

/** Finds where a subcommand works, and the settings that hold there. */
final class Workspaces {
    private Workspaces() {}

    static Workspace of(Invocation invocation) {
        try (Gyre gyre = invocation.gyre()) {
            return new Workspace(
                    RealPaths.of(invocation.folder()), invocation.environment(), gyre.home(), Clock.systemUTC());
        }
    }

    /** Reads the settings that a run without flags would have. */
    static Settings settings(Workspace workspace) {
        return Settings.load(workspace, SettingsOptions.allFiles(Trust.REMEMBERED));
    }
}
