package dev.gyre.event;

import dev.gyre.cost.Usage;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.model.StopReason;
import dev.gyre.model.StreamEvent;
import dev.gyre.permission.Denial;
import dev.gyre.permission.PermissionMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Something that happened in a turn. New kinds will be added, so give a {@code switch} a default.
 *
 * <p>{@link Assistant}, {@link User}, {@link ToolResult}, {@link Denied}, {@link Compacted} and {@link Result} are in
 * the journal before they are sent. All others are live only.
 */
public interface Event {
    /**
     * The first event of every turn.
     *
     * @param commands the slash commands, without their slash
     * @param details what extensions say of themselves, by the field names of the host protocol
     */
    record Init(
            String sessionId,
            Path folder,
            String model,
            PermissionMode permissionMode,
            List<String> tools,
            List<String> commands,
            ObjectNode details)
            implements Event {}

    /** A whole reply of the model. */
    record Assistant(Message message, String replyId, String model, StopReason stopReason, Usage usage)
            implements Event {}

    /** A prompt that has been stored. Sent if the replay of user messages is on. */
    record User(Message message) implements Event {}

    /** A piece of a reply that is still arriving. Sent if partial messages are on. */
    record Partial(StreamEvent event) implements Event {
        /** Returns what this adds to the reply's prose, which is empty for thinking, calls and markers. */
        public String text() {
            return event.kind() == StreamEvent.Kind.TEXT ? event.text() : "";
        }
    }

    /** The attempt that sent the {@link Partial}s since the last reply has failed or was refused: discard them. */
    record Tombstone(String reason) implements Event {}

    /** A call that is running: once as it starts, with an empty message, and then as the tool reports or time passes. */
    record Progress(Block.ToolCall call, Duration elapsed, String message) implements Event {}

    /**
     * The result of one call, as the user message that the model gets.
     *
     * @param details for front ends, such as a diff
     */
    record ToolResult(Message message, @Nullable JsonNode details) implements Event {
        public Block.ToolResult result() {
            return message.blocks(Block.ToolResult.class).getFirst();
        }
    }

    /** A call was refused. Its {@link ToolResult} follows. */
    record Denied(Denial denial) implements Event {}

    /** One line on what the calls of a step did, made without a model. */
    record ToolSummary(String summary, List<String> callIds) implements Event {}

    /** What the engine is busy with. */
    record Status(Activity activity) implements Event {}

    /** The things that the engine can be busy with. */
    enum Activity {
        REQUESTING,
        RUNNING_TOOLS,
        COMPACTING,
        IDLE
    }

    /** The permission mode has changed. */
    record ModeChanged(PermissionMode mode) implements Event {}

    /** A request failed and will be sent again after a delay. Attempts count from 1. */
    record Retry(
            int attempt,
            int maxRetries,
            Duration delay,
            ModelException.Kind kind,
            @Nullable Integer status,
            String message)
            implements Event {}

    /**
     * Something that the user should know, though the turn goes on. It is also among the result's diagnostics.
     *
     * @param topic a word that programs can match, such as {@code untrusted_project} or {@code model_fallback}
     */
    record Warning(String topic, String message) implements Event {}

    /**
     * A layer has shed some of the context.
     *
     * @param boundary whether whole steps have left the history, by a summary or a snip
     * @param manual whether the user asked for it
     */
    record Compacted(String layer, boolean boundary, boolean manual, long tokensBefore, long tokensAfter)
            implements Event {}

    /** The answer of a command that needs no model. */
    record CommandOutput(String text) implements Event {}

    /** A background command or a subagent has started. */
    record TaskStarted(String taskId, String callId, TaskKind kind, String description) implements Event {}

    /** What runs as a task. */
    enum TaskKind {
        COMMAND,
        SUBAGENT
    }

    /**
     * A background command or a subagent has ended.
     *
     * @param status {@code completed}, {@code failed} or {@code stopped}
     */
    record TaskEnded(
            String taskId,
            String callId,
            String status,
            @Nullable Path output,
            String summary) implements Event {}

    /** An event of the subagent that the call {@code parentCallId} started. It is never a {@link Result}. */
    record FromSubagent(String parentCallId, Event event) implements Event {}
}
