package dev.gyre.internal.loop;

import dev.gyre.event.Event;
import dev.gyre.message.Block;
import dev.gyre.tool.FileState;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The conversation, as one call sees it. */
final class CallContext implements ToolContext {
    private final Scope scope;
    private final Block.ToolCall call;
    private final int resultLimit;
    private final long startedAt = System.nanoTime();

    CallContext(Scope scope, Block.ToolCall call, Tool tool) {
        this.scope = scope;
        this.call = call;
        this.resultLimit =
                Math.min(scope.toolbox().resultLimit(tool), scope.compactor().resultLimit());
    }

    @Override
    public String sessionId() {
        return scope.journal().sessionId();
    }

    @Override
    public String callId() {
        return call.id();
    }

    @Override
    public Workspace workspace() {
        return scope.toolbox().workspace();
    }

    @Override
    public Map<String, Object> hostState() {
        return scope.toolbox().hostState();
    }

    @Override
    public Optional<JsonNode> recall(String key) {
        return scope.conversation().recall(key);
    }

    @Override
    public Optional<FileState> fileState(Path realPath) {
        return scope.conversation().file(realPath);
    }

    @Override
    public Predicate<Path> readable() {
        return scope.permissions().readable();
    }

    @Override
    public int resultLimit() {
        return resultLimit;
    }

    @Override
    public Path newOutputFile() {
        return scope.toolbox().outputs().newFile();
    }

    @Override
    public ToolOutput callUnasked(String tool, ObjectNode input) {
        return DirectCall.ifAllowed(scope, tool, input);
    }

    @Override
    public void progress(String message) {
        scope.emit(new Event.Progress(call, Duration.ofNanos(System.nanoTime() - startedAt), message));
    }
}
