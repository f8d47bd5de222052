package dev.gyre.tool;

import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The conversation, as one call sees it. Thread-safe. */
public interface ToolContext {
    String sessionId();

    String callId();

    Workspace workspace();

    /** Returns the state that the host shares with its tools: a thread-safe map, which is not journalled. */
    Map<String, Object> hostState();

    /** Returns the latest value that a call stored with {@link ToolOutput#withState}. It survives a resume. */
    Optional<JsonNode> recall(String key);

    /** Returns what the model knows of the file at this real path. */
    Optional<FileState> fileState(Path realPath);

    /**
     * Returns a test for the files that a search may show: false where a deny or ask rule covers reading. It takes real
     * paths, and is cheap enough to call for each file of a large tree.
     */
    Predicate<Path> readable();

    /** Returns this tool's result limit in characters, as settings and the model's window make it. */
    int resultLimit();

    /** Returns a new path, in a folder that exists, for output too long for a result. The model may read it unasked. */
    Path newOutputFile();

    /**
     * Runs another tool for the same agent, if that agent's rules allow it with no question. Otherwise the error output
     * says why not. Call it from an {@link Action}, never from {@link Tool#prepare}.
     */
    ToolOutput callUnasked(String tool, ObjectNode input);

    /** Tells front ends how the call is getting on. */
    void progress(String message);
}
