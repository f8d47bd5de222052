package dev.gyre.session;

import dev.gyre.internal.store.StoreRules;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Blobs on the heap. */
final class MemoryBlobs implements Blobs {
    private final Map<String, Stored> blobs = new ConcurrentHashMap<>();

    private static final class Stored {
        final byte[] content;
        volatile Instant used = Instant.now();

        Stored(byte[] content) {
            this.content = content;
        }
    }

    @Override
    public void put(String name, InputStream content) {
        try {
            blobs.put(StoreRules.name(name), new Stored(content.readAllBytes()));
        } catch (IOException e) {
            throw StoreRules.failed("store " + name, e);
        }
    }

    @Override
    public Optional<InputStream> open(String name) {
        return Optional.ofNullable(blobs.get(StoreRules.name(name)))
                .map(blob -> new ByteArrayInputStream(blob.content));
    }

    @Override
    public boolean touch(String name) {
        Stored blob = blobs.get(StoreRules.name(name));
        if (blob != null) {
            blob.used = Instant.now();
        }
        return blob != null;
    }

    @Override
    public void prune(Instant usedBefore, long maxBytes) {
        List<BlobUse<String>> uses = new ArrayList<>();
        blobs.forEach((name, blob) -> uses.add(new BlobUse<>(name, blob.used, blob.content.length)));
        BlobUse.toPrune(uses, usedBefore, maxBytes).forEach(blobs::remove);
    }
}
