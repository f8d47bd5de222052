package dev.gyre.internal.engine;

import dev.gyre.internal.model.Models;
import dev.gyre.internal.tool.file.FileTools;
import dev.gyre.internal.tool.search.SearchTools;
import dev.gyre.internal.tool.web.WebFetchTool;
import dev.gyre.session.SessionStore;
import dev.gyre.tool.Tool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What all the engines of one {@code Gyre} share.
 *
 * @param tools the built-in tools that keep no state of a conversation
 */
public record Shared(Models models, SessionStore store, Path gyreHome, List<Tool> tools) {
    public static Shared create(SessionStore store, Path gyreHome) {
        List<Tool> tools = new ArrayList<>(FileTools.all());
        tools.addAll(SearchTools.all());
        tools.add(new WebFetchTool());
        return new Shared(new Models(), store, gyreHome, List.copyOf(tools));
    }
}
