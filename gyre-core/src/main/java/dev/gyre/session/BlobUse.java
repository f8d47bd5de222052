package dev.gyre.session;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** How large a blob is and when it was last used, which is all that pruning goes by. */
record BlobUse<K>(K key, Instant used, long size) {
    /** Picks those last used before a time, then the longest unused until the rest fit. */
    static <K> List<K> toPrune(List<BlobUse<K>> blobs, Instant usedBefore, long maxBytes) {
        List<BlobUse<K>> newestFirst = new ArrayList<>(blobs);
        newestFirst.sort((a, b) -> b.used.compareTo(a.used));
        List<K> pruned = new ArrayList<>();
        long total = 0;
        for (BlobUse<K> blob : newestFirst) {
            total += blob.size;
            if (total > maxBytes || blob.used.isBefore(usedBefore)) {
                pruned.add(blob.key);
            }
        }
        return pruned;
    }
}
