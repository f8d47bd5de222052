package dev.gyre.cli.command;

import dev.gyre.Gyre;
import dev.gyre.cli.io.Invocation;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.workspace.Workspace;
import java.time.Clock;

/** Finds where a subcommand works. */
final class Workspaces {
    private Workspaces() {}

    static Workspace of(Invocation invocation) {
        try (Gyre gyre = invocation.gyre()) {
            return new Workspace(
                    RealPaths.of(invocation.folder()), invocation.environment(), gyre.home(), Clock.systemUTC());
        }
    }
}
