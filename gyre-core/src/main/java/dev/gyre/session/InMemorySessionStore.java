package dev.gyre.session;

import dev.gyre.internal.store.StoreRules;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps sessions on the heap, until they are deleted or the store is dropped. It writes nothing to the disk. */
public final class InMemorySessionStore implements SessionStore {
    private final Map<String, Stored> sessions = new ConcurrentHashMap<>();
    private final Map<String, Blobs> outputs = new ConcurrentHashMap<>();
    private final Blobs contents = new MemoryBlobs();

    /** Starts empty. */
    public InMemorySessionStore() {}

    @Override
    public SessionWriter create(String id, Path folder) {
        Stored session = new Stored(StoreRules.name(id), folder);
        SessionWriter writer = session.hold(false);
        if (sessions.putIfAbsent(id, session) != null) {
            throw StoreRules.taken(id);
        }
        return writer;
    }

    @Override
    public SessionWriter open(String id) {
        return stored(id).hold(false);
    }

    @Override
    public SessionWriter takeOver(String id) {
        return stored(id).hold(true);
    }

    @Override
    public void read(String id, long from, RecordVisitor visitor) {
        long position = from;
        for (byte[] record : stored(id).recordsFrom(from)) {
            if (!visitor.visit(position++, record.clone())) {
                return;
            }
        }
    }

    @Override
    public Optional<SessionInfo> find(String id) {
        return Optional.ofNullable(sessions.get(id)).map(Stored::info);
    }

    @Override
    public List<SessionInfo> list(@Nullable Path folder) {
        return sessions.values().stream()
                .map(Stored::info)
                .filter(session -> folder == null || session.folder().equals(folder))
                .sorted(SessionInfo.NEWEST_FIRST)
                .toList();
    }

    @Override
    public void delete(String id) {
        open(id); // never released, so nobody who has just looked the session up can hold it
        sessions.remove(id);
        outputs.remove(id);
    }

    @Override
    public Blobs outputs(String id) {
        return outputs.computeIfAbsent(StoreRules.name(id), unused -> new MemoryBlobs());
    }

    @Override
    public Blobs contents() {
        return contents;
    }

    private Stored stored(String id) {
        Stored session = sessions.get(id);
        if (session == null) {
            throw StoreRules.missing(id);
        }
        return session;
    }

    /** One session. The identity of its current writer is the fencing token. */
    private static final class Stored {
        private final String id;
        private final Path folder;
        private final List<byte[]> records = new ArrayList<>();
        private Instant changed = Instant.now();
        private long size;
        private @Nullable Hold holder;

        Stored(String id, Path folder) {
            this.id = id;
            this.folder = folder;
        }

        synchronized SessionWriter hold(boolean takeOver) {
            if (holder != null && !takeOver) {
                throw StoreRules.held(id);
            }
            holder = new Hold();
            return holder;
        }

        synchronized List<byte[]> recordsFrom(long position) {
            return List.copyOf(records.subList((int) Math.min(position, records.size()), records.size()));
        }

        synchronized SessionInfo info() {
            return new SessionInfo(id, folder, changed, size);
        }

        private final class Hold implements SessionWriter {
            @Override
            public long position() {
                synchronized (Stored.this) {
                    return records.size();
                }
            }

            @Override
            public void append(byte[] record) {
                StoreRules.checkRecord(record);
                synchronized (Stored.this) {
                    if (!equals(holder)) {
                        throw StoreRules.released(id);
                    }
                    records.add(record.clone());
                    size += record.length + 1;
                    changed = Instant.now();
                }
            }

            @Override
            public void sync() {}

            @Override
            public void close() {
                synchronized (Stored.this) {
                    if (equals(holder)) {
                        holder = null;
                    }
                }
            }
        }
    }
}
