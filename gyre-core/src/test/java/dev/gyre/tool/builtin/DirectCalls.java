package dev.gyre.tool.builtin;

import dev.gyre.internal.support.Binding;
import dev.gyre.tool.FileState;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls tools without an engine, for tests that need hundreds of calls or a tool with other limits. */
final class DirectCalls implements ToolContext {
    private final Workspace workspace;
    private final List<Tool> tools;
    private final Map<Path, FileState> known = new HashMap<>();

    DirectCalls(Path folder, List<Tool> tools) throws IOException {
        this.workspace = new Workspace(folder.toRealPath(), Map.of(), folder, Clock.systemUTC());
        this.tools = tools;
    }

    ToolOutput call(String name, Map<String, ?> input) throws Exception {
        Tool tool = tools.stream()
                .filter(each -> each.spec().name().equals(name))
                .findAny()
                .orElseThrow();
        ToolOutput output =
                tool.prepare(Binding.MAPPER.valueToTree(input), this).work().call();
        output.files().forEach(file -> known.put(file.path(), file));
        return output;
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    @Override
    public Optional<FileState> fileState(Path realPath) {
        return Optional.ofNullable(known.get(realPath));
    }

    @Override
    public Predicate<Path> readable() {
        return path -> true;
    }

    @Override
    public int resultLimit() {
        return Tool.DEFAULT_MAX_RESULT_SIZE_CHARS;
    }

    @Override
    public String sessionId() {
        return "session";
    }

    @Override
    public String callId() {
        return "call";
    }

    @Override
    public Map<String, Object> hostState() {
        return Map.of();
    }

    @Override
    public Optional<JsonNode> recall(String key) {
        return Optional.empty();
    }

    @Override
    public Path newOutputFile() {
        throw new UnsupportedOperationException();
    }

    @Override
    public ToolOutput callUnasked(String tool, ObjectNode input) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void progress(String message) {}
}
