package dev.gyre.internal.undo;

import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The changes of one call or one rewind, as a fact of the journal. Times are by the system's clock, as the steps of
 * different processes are compared.
 *
 * @param id unique, so that a fork's copy of a step is known for what it is
 */
record Step(String id, Source source, Instant began, Instant ended, List<Change> changes) {
    static final String FACT = "files_changed";

    enum Source {
        /** A tool that named the file beforehand. */
        TOOL,
        /** The difference between scans around a command. */
        COMMAND,
        REWIND
    }

    static Step now(Source source, List<Change> changes) {
        Instant now = Instant.now();
        return new Step(Ids.next(), source, now, now, changes);
    }

    Step with(List<Change> otherChanges) {
        return new Step(id, source, began, ended, otherChanges);
    }

    boolean inferred() {
        return source == Source.COMMAND;
    }

    ObjectNode write() {
        return Json.object()
                .put("id", id)
                .put("source", Names.of(source))
                .put("began", began.toEpochMilli())
                .put("ended", ended.toEpochMilli())
                .set("changes", Change.write(changes));
    }

    static Step read(JsonNode json) {
        return new Step(
                json.required("id").asString(),
                Source.valueOf(json.required("source").asString().toUpperCase(Locale.ROOT)),
                Instant.ofEpochMilli(json.required("began").asLong()),
                Instant.ofEpochMilli(json.required("ended").asLong()),
                Change.read(json.path("changes")));
    }
}
