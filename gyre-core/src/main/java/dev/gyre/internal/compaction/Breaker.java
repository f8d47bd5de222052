package dev.gyre.internal.compaction;

import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.support.Json;
import java.time.Clock;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** Stops automatic summaries after three failures in a row. It allows one more try each half hour. */
record Breaker(Journal journal, Clock clock) {
    static final int MAX_FAILURES = 3;

    private static final String KEY = "compaction.failures";
    private static final Duration REST = Duration.ofMinutes(30);

    boolean isOpen() {
        return failures() >= MAX_FAILURES
                && clock.millis() - state().path("time").asLong(0) < REST.toMillis();
    }

    void failed() {
        journal.append(new Entry.Remembered(
                KEY, Json.object().put("count", failures() + 1).put("time", clock.millis())));
    }

    void succeeded() {
        if (failures() > 0) {
            journal.append(new Entry.Remembered(KEY, Json.object()));
        }
    }

    private int failures() {
        return state().path("count").asInt(0);
    }

    private JsonNode state() {
        return journal.conversation().recall(KEY).orElseGet(Json::object);
    }
}
