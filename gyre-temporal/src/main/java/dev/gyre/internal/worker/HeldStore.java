package dev.gyre.internal.worker;

import dev.gyre.session.Blobs;
import dev.gyre.session.SessionInfo;
import dev.gyre.session.SessionStore;
import dev.gyre.session.SessionWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The store as a worker's engines see it: opening a session that the worker holds gives that hold. */
record HeldStore(SessionStore store, Function<String, Optional<? extends SessionWriter>> holds)
        implements SessionStore {
    @Override
    public SessionWriter open(String id) {
        Optional<? extends SessionWriter> held = holds.apply(id);
        return held.isPresent() ? held.get() : store.open(id);
    }

    @Override
    public SessionWriter create(String id, Path folder) {
        return store.create(id, folder);
    }

    @Override
    public void read(String id, long from, RecordVisitor visitor) {
        store.read(id, from, visitor);
    }

    @Override
    public Optional<SessionInfo> find(String id) {
        return store.find(id);
    }

    @Override
    public List<SessionInfo> list(@Nullable Path folder) {
        return store.list(folder);
    }

    @Override
    public void delete(String id) {
        store.delete(id);
    }

    @Override
    public Blobs outputs(String id) {
        return store.outputs(id);
    }

    @Override
    public Blobs contents() {
        return store.contents();
    }
}
