package dev.gyre.internal.undo;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The places in a folder that may have changed, and that a scan therefore has to look at. */
final class Suspects {
    private final Map<String, Suspects> children = new HashMap<>();
    private boolean whole;

    static Suspects all() {
        Suspects all = new Suspects();
        all.whole = true;
        return all;
    }

    /** Adds a relative path with all that is below it. */
    void add(Path path) {
        Suspects place = this;
        for (Path name : path) {
            if (!name.toString().isEmpty()) {
                place = place.children.computeIfAbsent(name.toString(), added -> new Suspects());
            }
        }
        place.whole = true;
    }

    /** Returns null if nothing at or below this name has changed. */
    @Nullable
    Suspects at(String name) {
        return whole ? this : children.get(name);
    }

    /** Returns about how many of a tree's files and folders these are. */
    int countIn(Node tree) {
        if (whole) {
            return tree.size;
        }
        int count = 1;
        for (Map.Entry<String, Suspects> child : children.entrySet()) {
            count += child.getValue().countIn(tree.child(child.getKey()));
        }
        return count;
    }
}
