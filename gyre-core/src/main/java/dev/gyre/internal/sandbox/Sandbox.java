package dev.gyre.internal.sandbox;

import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.process.Launch;
import dev.gyre.internal.settings.Settings;
import dev.gyre.workspace.Workspace;
import java.util.function.Consumer;

/** Confines the shell commands of one conversation. Thread-safe. */
public interface Sandbox extends AutoCloseable {
    /** Confines nothing. */
    Sandbox NONE = new Sandbox() {
        @Override
        public boolean confines(String command, boolean askedToLeave) {
            return false;
        }

        @Override
        public Confinement confine(Launch launch) {
            throw new IllegalStateException("There is no sandbox");
        }

        @Override
        public void close() {}
    };

    /**
     * One command's stay in the sandbox.
     *
     * @param release to be run once, when the launched process has ended or could not start
     */
    record Confinement(Launch launch, Runnable release) {}

    /**
     * Returns the sandbox that the settings ask for, or else {@link #NONE}.
     *
     * @param warnings is told of settings that cannot be honoured, and so widen nothing
     * @throws GyreException if one is asked for and this machine cannot provide it
     */
    static Sandbox open(Workspace workspace, Settings settings, Permissions permissions, Consumer<String> warnings) {
        if (!settings.merged().path("sandbox").has("enabled")) {
            return NONE;
        }
        SandboxSettings options = new SandboxSettings(settings, workspace);
        if (!options.enabled()) {
            return NONE;
        }
        options.unsupported().forEach(warnings);
        return Bubblewrap.open(workspace, options, permissions);
    }

    /** Returns whether a command is to run confined, given whether the model asked for it not to. */
    boolean confines(String command, boolean askedToLeave);

    /** Returns a launch that does the same inside the sandbox, as files and rules stand now. */
    Confinement confine(Launch launch);

    @Override
    void close();
}
