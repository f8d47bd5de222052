package dev.gyre.tool;

import dev.gyre.message.Block;
import dev.gyre.message.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a call produced. All of it is journalled in one record, so none of it takes effect unless the model gets it.
 *
 * @param content what the model sees
 * @param details for front ends, such as a diff; never sent to the model
 * @param files the files whose content the model now knows
 * @param state values for later calls to {@link ToolContext#recall}
 */
public record ToolOutput(
        List<Block> content,
        boolean isError,
        @Nullable JsonNode details,
        List<FileState> files,
        Map<String, JsonNode> state) {
    public ToolOutput {
        content = List.copyOf(content);
        files = List.copyOf(files);
        state = Map.copyOf(state);
    }

    public static ToolOutput of(List<Block> content) {
        return new ToolOutput(content, false, null, List.of(), Map.of());
    }

    public static ToolOutput of(String text) {
        return of(List.of(Block.text(text)));
    }

    public static ToolOutput error(String text) {
        return of(text).asError();
    }

    public String text() {
        return Message.textOf(content);
    }

    public ToolOutput asError() {
        return new ToolOutput(content, true, details, files, state);
    }

    /** Replaces what the model sees. The files stay known, but no longer count as in view. */
    public ToolOutput withContent(List<Block> newContent) {
        return new ToolOutput(
                newContent,
                isError,
                details,
                files.stream().map(FileState::outOfView).toList(),
                state);
    }

    /** Adds text after what the model sees. */
    public ToolOutput withNote(String note) {
        List<Block> longer = new ArrayList<>(content);
        longer.add(Block.text(note));
        return new ToolOutput(longer, isError, details, files, state);
    }

    public ToolOutput withDetails(JsonNode newDetails) {
        return new ToolOutput(content, isError, newDetails, files, state);
    }

    public ToolOutput withFile(FileState file) {
        List<FileState> more = new ArrayList<>(files);
        more.add(file);
        return new ToolOutput(content, isError, details, more, state);
    }

    public ToolOutput withState(String key, JsonNode value) {
        Map<String, JsonNode> more = new HashMap<>(state);
        more.put(key, value);
        return new ToolOutput(content, isError, details, files, more);
    }
}
