package dev.gyre.session;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps journals and their blobs. A record is one line of UTF-8 JSON, opaque to the store. Its position counts from 0
 * and never changes. Implementations are thread-safe, are not disturbed by an interrupt of the calling thread, and
 * report failures as {@code GyreException}: a {@code SessionNotFoundException} for an unknown id, and a
 * {@code SessionBusyException} for a session that another writer holds.
 */
public interface SessionStore {
    /** Starts a session of a project folder, and holds it. Fails if the id is taken or malformed. */
    SessionWriter create(String id, Path folder);

    /** Holds a stored session. Fails if there is none, or if a live writer holds it. */
    SessionWriter open(String id);

    /**
     * Holds a stored session even if another writer seems to. That writer's fencing token is void from then on. A store
     * whose holds end exactly when their process does need not take anything over.
     */
    default SessionWriter takeOver(String id) {
        return open(id);
    }

    /** Hands over the records from a position on, one at a time, damaged ones too. It needs no hold. */
    void read(String id, long from, RecordVisitor visitor);

    /** Describes a session, if there is one with this id. It needs no hold. */
    Optional<SessionInfo> find(String id);

    /** Lists the sessions of one project, given as a real path, or of all if {@code folder} is null, the last changed first. */
    List<SessionInfo> list(@Nullable Path folder);

    /** Deletes a session that no writer holds, with its blobs. */
    void delete(String id);

    /** Returns the spilled output of a session. */
    Blobs outputs(String id);

    /** Returns the checkpoint content of all sessions, named by hash. */
    Blobs contents();

    /** Takes records. */
    @FunctionalInterface
    interface RecordVisitor {
        /** Returns whether to go on. */
        boolean visit(long position, byte[] record);
    }
}
