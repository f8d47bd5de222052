package dev.gyre.cli.command;

import dev.gyre.cli.io.Invocation;
import dev.gyre.error.GyreException;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.store.StoreRules;
import dev.gyre.session.SessionInfo;
import dev.gyre.session.SessionStore;
import dev.gyre.undo.Checkpoint;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the session and the checkpoint that a command's arguments mean. */
final class SessionChoice {
    private SessionChoice() {}

    /** Returns the session with this id, or without one the latest of the current folder. */
    static SessionInfo session(Invocation invocation, SessionStore store, @Nullable String id) {
        if (id != null) {
            return store.find(id).orElseThrow(() -> StoreRules.missing(id));
        }
        Path folder = RealPaths.of(invocation.folder());
        return store.list(folder).stream()
                .findFirst()
                .orElseThrow(() -> new GyreException("There is no stored session in " + folder
                        + ". `gyre sessions list --all` lists those of all folders."));
    }

    /** Takes a message id, a number that counts from 1, or {@code last} for the last that no rewind has undone. */
    static Checkpoint checkpoint(List<Checkpoint> checkpoints, String word) {
        for (int i = checkpoints.size() - 1; i >= 0; i--) {
            Checkpoint checkpoint = checkpoints.get(i);
            if (word.equals(checkpoint.messageId())
                    || word.equals(Integer.toString(i + 1))
                    || (word.equals("last") && !checkpoint.undone())) {
                return checkpoint;
            }
        }
        throw new GyreException("There is no checkpoint '" + word + "'. The session has " + checkpoints.size()
                + ", which `gyre rewind` lists.");
    }
}
