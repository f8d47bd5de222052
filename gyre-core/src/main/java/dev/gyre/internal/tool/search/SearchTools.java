package dev.gyre.internal.tool.search;

import dev.gyre.tool.Tool;
import java.time.Duration;
import java.util.List;

/** Glob and Grep. */
public final class SearchTools {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

    private SearchTools() {}

    /** Returns stateless tools, which any number of conversations can share. */
    public static List<Tool> all() {
        return all(TIME_LIMIT);
    }

    /** Returns tools that give what they have found once a search has run for this long. */
    public static List<Tool> all(Duration timeLimit) {
        return List.of(new GlobTool(timeLimit), new GrepTool(timeLimit));
    }
}
