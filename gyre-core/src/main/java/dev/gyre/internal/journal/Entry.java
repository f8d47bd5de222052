package dev.gyre.internal.journal;

import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.internal.message.Tokens;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.Splice;
import dev.gyre.message.ToolSpec;
import dev.gyre.model.StopReason;
import dev.gyre.permission.Denial;
import dev.gyre.tool.FileState;
import dev.gyre.tool.ToolOutput;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One fact of a conversation. {@link EntryJson} gives the stored form, and {@link Conversation} the meaning. */
public sealed interface Entry {
    /** The first entry of a session. A fork has its own after a copy of its parent's entries. */
    record Started(int version, String sessionId, Path folder, Instant time) implements Entry {}

    /** The system prompt and the tools, as they are sent from here on. A later one voids the reasoning before it. */
    record Prefix(List<String> system, List<ToolSpec> tools) implements Entry {
        public long tokens() {
            return system.stream().mapToLong(Tokens::of).sum()
                    + tools.stream().mapToLong(Tokens::of).sum();
        }

        /** Returns whether reasoning signed under the other prefix holds under this one: it only adds deferred tools. */
        boolean signsLike(Prefix earlier) {
            int shared = earlier.tools.size();
            return system.equals(earlier.system)
                    && tools.size() >= shared
                    && tools.subList(0, shared).equals(earlier.tools)
                    && tools.subList(shared, tools.size()).stream().allMatch(ToolSpec::deferred);
        }
    }

    /**
     * A turn begins.
     *
     * @param id that of its prompt
     * @param schema of the answer that it must give
     */
    record TurnStarted(String id, Instant time, @Nullable ObjectNode schema) implements Entry {}

    /**
     * A prompt, a note, or a message that the caller supplied as history.
     *
     * @param cause why the loop wrote this note, so that repeats can be bounded
     */
    record Appended(Message message, @Nullable String cause) implements Entry {
        public Appended(Message message) {
            this(message, null);
        }
    }

    /** A reply of the model. Its calls are open until each has a {@link CallEnded}. */
    record Replied(
            Message message,
            String replyId,
            String model,
            StopReason stopReason,
            Set<String> brokenCalls,
            Usage usage,
            List<Charge> charges,
            Duration duration)
            implements Entry {}

    /** Spending that left no reply here: a failed attempt, a summary, a subagent. */
    record Billed(String purpose, List<Charge> charges) implements Entry {}

    /** The host is being asked about a call. */
    record ApprovalAsked(String callId) implements Entry {}

    /** A call that may change something is about to run, so it must never be run again. */
    record CallStarted(String callId) implements Entry {}

    /**
     * A call has its result.
     *
     * @param denial why it was refused, if it was
     */
    record CallEnded(
            String id,
            String callId,
            ToolOutput output,
            @Nullable Denial denial) implements Entry {
        public Message message() {
            return new Message(
                    id, Role.USER, List.of(new Block.ToolResult(callId, output.content(), output.isError())), false);
        }
    }

    /** A subagent's call was refused. */
    record SubagentDenied(Denial denial) implements Entry {}

    /** The caller vouches that the model knows these files, as from an earlier conversation. */
    record FilesKnown(List<FileState> files) implements Entry {}

    /** The history is rewritten. That voids the reasoning from the first change on. */
    record Rewritten(String layer, boolean boundary, boolean manual, List<Splice> splices) implements Entry {}

    /** All reasoning so far is dropped for good. */
    record ReasoningDropped(String reason) implements Entry {}

    /** The entries from a position up to this one no longer count, but for what they were billed. */
    record Rewound(long position) implements Entry {}

    /** A value is stored under a key, in place of the last. */
    record Remembered(String key, JsonNode value) implements Entry {}

    /** A fact that an extension keeps, and reads back by itself. */
    record Fact(String kind, JsonNode data) implements Entry {}

    /** A turn is over. */
    record TurnEnded(Ending ending, Instant time, List<String> diagnostics) implements Entry {}
}
