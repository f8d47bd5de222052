package dev.gyre.internal.undo;

import dev.gyre.internal.support.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * A path went from one version to another. If {@code before} is unknown, it only says that the path is not covered.
 *
 * @param path as {@link ProjectFiles#nameOf} gives it
 */
record Change(String path, Version before, Version after) {
    static Change notCovered(String path, Version why) {
        return new Change(path, why, why);
    }

    boolean isCovered() {
        return before.isKnown();
    }

    static ArrayNode write(List<Change> changes) {
        ArrayNode json = Json.array();
        for (Change change : changes) {
            json.addObject()
                    .put("path", change.path)
                    .put("before", change.before.encode())
                    .put("after", change.after.encode());
        }
        return json;
    }

    static List<Change> read(JsonNode json) {
        return Json.list(
                json,
                change -> new Change(
                        change.required("path").asString(),
                        Version.decode(change.required("before").asString()),
                        Version.decode(change.required("after").asString())));
    }
}
