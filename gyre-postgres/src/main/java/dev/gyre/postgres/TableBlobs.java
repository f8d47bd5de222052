package dev.gyre.postgres;

import dev.gyre.internal.store.StoreRules;
import dev.gyre.session.Blobs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The blobs of one owner, in chunks, so that none has to fit in memory and no transaction stays open. The chunks are
 * written first, and then one statement gives them their name.
 */
final class TableBlobs implements Blobs {
    private static final int CHUNK_BYTES = 1024 * 1024;
    private static final String ADD_CHUNK =
            "INSERT INTO gyre_chunks (owner, content, start, bytes) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
    private static final String NAME = """
            WITH new (owner, name, content, size) AS (VALUES (?, ?, ?, ?)),
            replaced AS (
                DELETE FROM gyre_chunks c USING gyre_blobs old JOIN new USING (owner, name)
                WHERE c.owner = old.owner AND c.content = old.content AND old.content <> new.content)
            INSERT INTO gyre_blobs SELECT *, clock_timestamp() FROM new
            ON CONFLICT (owner, name) DO UPDATE SET content = excluded.content, size = excluded.size, used = excluded.used""";
    private static final String PRUNE = """
            WITH ranked AS (
                SELECT owner, name, used, sum(size) OVER (ORDER BY used DESC, name) AS total FROM gyre_blobs WHERE owner = ?),
            pruned AS (
                DELETE FROM gyre_blobs b USING ranked r
                WHERE (b.owner, b.name, b.used) = (r.owner, r.name, r.used) AND (r.used < ? OR r.total > ?)
                RETURNING b.owner, b.content)
            DELETE FROM gyre_chunks WHERE (owner, content) IN (SELECT * FROM pruned)""";
    private static final String PRUNE_NAMELESS = """
            DELETE FROM gyre_chunks c WHERE owner = ? AND written < now() - interval '1 day'
            AND NOT EXISTS (SELECT FROM gyre_blobs b WHERE b.owner = c.owner AND b.content = c.content)""";

    private final Database database;
    private final String owner;

    TableBlobs(Database database, String owner) {
        this.database = database;
        this.owner = owner;
    }

    @Override
    public void put(String name, InputStream content) {
        StoreRules.name(name);
        UUID key = UUID.randomUUID();
        long size = 0;
        try {
            for (byte[] chunk = content.readNBytes(CHUNK_BYTES);
                    chunk.length > 0;
                    chunk = content.readNBytes(CHUNK_BYTES)) {
                database.update(ADD_CHUNK, owner, key, size, chunk);
                size += chunk.length;
            }
        } catch (IOException e) {
            throw StoreRules.failed("store " + name, e);
        }
        database.update(NAME, owner, name, key, size);
    }

    @Override
    public Optional<InputStream> open(String name) {
        List<InputStream> found = database.query(
                "SELECT content, size FROM gyre_blobs WHERE owner = ? AND name = ?",
                row -> new Chunks(row.getObject(1, UUID.class), row.getLong(2)),
                owner,
                StoreRules.name(name));
        return found.stream().findFirst();
    }

    @Override
    public boolean touch(String name) {
        String sql = "UPDATE gyre_blobs SET used = clock_timestamp() WHERE owner = ? AND name = ?";
        return database.update(sql, owner, StoreRules.name(name)) == 1;
    }

    @Override
    public void prune(Instant usedBefore, long maxBytes) {
        database.update(PRUNE, owner, OffsetDateTime.ofInstant(usedBefore, ZoneOffset.UTC), maxBytes);
        database.update(PRUNE_NAMELESS, owner);
    }

    /** Fetches each chunk when the one before it has been read. */
    private final class Chunks extends InputStream {
        private final UUID key;
        private final long size;
        private InputStream chunk = InputStream.nullInputStream();
        private long fetched;

        Chunks(UUID key, long size) {
            this.key = key;
            this.size = size;
        }

        @Override
        public int read() throws IOException {
            return current().read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return current().read(buffer, offset, length);
        }

        private InputStream current() throws IOException {
            if (chunk.available() == 0 && fetched < size) {
                String sql = "SELECT bytes FROM gyre_chunks WHERE owner = ? AND content = ? AND start = ?";
                byte[] bytes = database.query(sql, row -> row.getBytes(1), owner, key, fetched).stream()
                        .findFirst()
                        .orElseThrow(() -> new IOException("The blob was replaced or deleted while it was read."));
                chunk = new ByteArrayInputStream(bytes);
                fetched += bytes.length;
            }
            return chunk;
        }
    }
}
