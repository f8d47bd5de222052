package dev.gyre.tool;

import dev.gyre.message.ToolSpec;
import java.time.Duration;
import tools.jackson.databind.node.ObjectNode;

/**
 * Something that the model can call. A call has two phases: {@link #prepare} says what it would touch, and only when
 * that is permitted is the prepared action run. Calls that only read run in parallel, so a tool must be thread-safe.
 */
public interface Tool {
    int DEFAULT_MAX_RESULT_SIZE_CHARS = 30_000;
    Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

    /**
     * Makes a tool whose input schema comes from a record. Its calls need an allow rule or consent, unless it is marked
     * {@link RecordTool#readOnly}. The handler returns text, a {@link ToolOutput}, or any value to be sent as JSON.
     *
     * @throws IllegalArgumentException if the name is malformed, or the record has no JSON form
     */
    static <I extends Record> RecordTool<I> of(
            String name, String description, Class<I> input, RecordTool.Handler<I> handler) {
        return of(name, description, input, (value, context) -> handler.handle(value));
    }

    /** Makes a tool whose handler also sees the conversation. */
    static <I extends Record> RecordTool<I> of(
            String name, String description, Class<I> input, RecordTool.ContextHandler<I> handler) {
        return RecordTool.create(name, description, input, handler);
    }

    /** Returns what the model is told about this tool. It is asked for often, so keep it in a field. */
    ToolSpec spec();

    /**
     * Checks the input and plans the call. It must change nothing, and reveal nothing that the call may be denied.
     *
     * @throws ToolException if the input is wrong
     */
    Action prepare(ObjectNode input, ToolContext context);

    /** Returns the length past which the model gets only the head and tail of a result, and the path of the whole. */
    default int maxResultSizeChars() {
        return DEFAULT_MAX_RESULT_SIZE_CHARS;
    }

    /** Returns how long a call may run before its thread is interrupted. */
    default Duration timeout() {
        return DEFAULT_TIMEOUT;
    }
}
