package dev.gyre.internal.compaction;

import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.model.ModelOptions;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Tells when the prompt cache has expired, so that a rewrite loses nothing. It stores the time once a minute at most. */
final class CacheAge {
    private static final String KEY = "compaction.last_request";
    private static final Duration PRECISION = Duration.ofMinutes(1);

    private CacheAge() {}

    /** Notes that a request is about to be sent, and returns whether the cache is sure to be gone. */
    static boolean expiredBeforeRequest(Compactor.Setup setup, boolean contextIsLarge) {
        Optional<JsonNode> stored = setup.journal().conversation().recall(KEY);
        if (stored.isEmpty() && !contextIsLarge) {
            return false;
        }
        long now = setup.clock().millis();
        long age = stored.isPresent() ? now - stored.get().longValue() : 0;
        if (stored.isPresent() && age < PRECISION.toMillis()) {
            return false;
        }
        setup.journal().append(new Entry.Remembered(KEY, JsonNodeFactory.instance.numberNode(now)));
        Duration lifetime =
                Duration.ofMinutes(setup.requester().options().caching() == ModelOptions.Caching.ONE_HOUR ? 60 : 5);
        // Other providers promise no time by which their caches are gone.
        return setup.requester().model().provider().equals(BlockJson.ANTHROPIC)
                && age > lifetime.plus(PRECISION).toMillis();
    }
}
