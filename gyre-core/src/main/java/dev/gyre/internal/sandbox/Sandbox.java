package dev.gyre.internal.sandbox;

import dev.gyre.internal.process.Launch;

/** Confines the shell commands of one conversation. Thread-safe. */
public interface Sandbox extends AutoCloseable {
    /** Confines nothing. */
    Sandbox NONE = new Sandbox() {
        @Override
        public boolean confines(String command, boolean askedToLeave) {
            return false;
        }

        @Override
        public Launch confine(Launch launch) {
            throw new IllegalStateException("There is no sandbox");
        }

        @Override
        public void close() {}
    };

    /** Returns whether a command is to run confined, given whether the model asked for it not to. */
    boolean confines(String command, boolean askedToLeave);

    /** Returns a launch that does the same inside the sandbox, as files and rules stand now. */
    Launch confine(Launch launch);

    @Override
    void close();
}
