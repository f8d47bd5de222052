package dev.gyre.internal.model.wire;

import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Remembers the JSON of what the last request held, so that each step encodes only what is new.
 *
 * <p>Things are known by identity, which is exact because they are immutable. What a request no longer holds is
 * forgotten, and the collector may take all of it when memory runs short.
 */
public final class Encodings {
    private final AtomicReference<@Nullable SoftReference<Memo>> idle = new AtomicReference<>();

    /** Lends the memo for one request. A request that overlaps another starts with an empty one. */
    public Memo borrow() {
        SoftReference<Memo> kept = idle.getAndSet(null);
        Memo memo = kept == null ? null : kept.get();
        return memo == null ? new Memo() : memo;
    }

    /** The encodings, for one thread until it is closed. */
    public final class Memo implements AutoCloseable {
        private final IdentityHashMap<Object, Entry> entries = new IdentityHashMap<>();
        private Object premise = List.of();
        private int request;
        private int used;

        /** Forgets all encodings if something that they depend on differs from the last request's. */
        public void forgetUnless(Object same) {
            if (!same.equals(premise)) {
                entries.clear();
            }
            premise = same;
        }

        /** Returns the JSON of one thing. */
        public <T> byte[] of(T source, Function<T, ? extends JsonNode> encoder) {
            Entry entry = entries.get(source);
            if (entry == null) {
                entry = new Entry(List.of(), Json.wellFormedBytes(encoder.apply(source)));
                entries.put(source, entry);
            }
            return use(entry);
        }

        /** Returns the values that a run of blocks becomes, with commas between them and no brackets. */
        public byte[] ofAll(List<Block> blocks, Function<List<Block>, ArrayNode> encoder) {
            Entry entry = entries.get(blocks.getFirst());
            if (entry == null || !entry.blocks.equals(blocks)) {
                byte[] array = Json.wellFormedBytes(encoder.apply(blocks));
                entry = new Entry(blocks, Arrays.copyOfRange(array, 1, array.length - 1));
                entries.put(blocks.getFirst(), entry);
            }
            entry.blocks = blocks; // a list equals itself without a look at what it holds
            return use(entry);
        }

        private byte[] use(Entry entry) {
            if (entry.lastRequest != request) {
                entry.lastRequest = request;
                used++;
            }
            return entry.json;
        }

        @Override
        public void close() {
            if (used != entries.size()) {
                entries.values().removeIf(entry -> entry.lastRequest != request);
            }
            request++;
            used = 0;
            idle.set(new SoftReference<>(this));
        }
    }

    private static final class Entry {
        List<Block> blocks;
        final byte[] json;
        int lastRequest = -1;

        Entry(List<Block> blocks, byte[] json) {
            this.blocks = blocks;
            this.json = json;
        }
    }
}
