package dev.gyre.extension;

import dev.gyre.event.Event;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolOutput;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A feature of one conversation. Every method has a default that does nothing.
 *
 * <p>Methods may block, and should give up when their thread is interrupted. The ones about calls run on many threads
 * at once, and are also called for the calls of subagents. If one of those throws, the call fails; if any other throws,
 * the turn does.
 */
public interface Extension extends AutoCloseable {
    /** Makes the extension of one conversation. It is called as the engine opens, so it should be quick. */
    @FunctionalInterface
    interface Factory {
        Extension create(ExtensionContext context);
    }

    /** Why a conversation starts, or starts afresh. */
    enum Start {
        STARTUP,
        RESUME,
        FORK,
        CLEAR
    }

    /** Is called on the thread that submits or resumes a turn, whose context it may take. It must be quick, and not throw. */
    default void turnSubmitted() {}

    /** Is called once, as the first turn of this engine begins. */
    default void sessionStarted(Start reason) {}

    /** Returns the tools that it offers now. It is asked before every step, so it should be quick. */
    default List<Tool> tools() {
        return List.of();
    }

    /** Returns text for the system prompt, even a custom one. It is asked once, and stored with the conversation. */
    default Optional<String> instructions() {
        return Optional.empty();
    }

    /** Returns the slash commands that it offers now. */
    default List<Command> commands() {
        return List.of();
    }

    /** Adds its own fields to the details of a turn's first event. */
    default void describe(ObjectNode details) {}

    /** Sees a prompt before it is stored, and may return a reason to refuse it. */
    default Optional<String> reviewPrompt(Message prompt) {
        return Optional.empty();
    }

    /** Sees a prompt once it is stored: the one that starts a turn, and each that joins it later. */
    default void promptStored(Message prompt) {}

    /** Wraps one attempt at a reply of the model. */
    default Reply aroundRequest(ModelInfo model, ModelRequest request, Attempt attempt) throws ModelException {
        return attempt.send();
    }

    /** One attempt at a reply. */
    @FunctionalInterface
    interface Attempt {
        Reply send() throws ModelException;
    }

    /**
     * Returns whether this extension does something about such a call that must not be done twice. If so, the call
     * waits for the end of the model's answer even if it only reads.
     */
    default boolean watches(Block.ToolCall call) {
        return false;
    }

    /** Sees a call before the permission rules do. */
    default Advice beforeCall(Call call) {
        return Advice.NONE;
    }

    /** May answer a permission question before the host is asked. */
    default Optional<Decision> answer(PermissionRequest request) {
        return Optional.empty();
    }

    /** Wraps a permitted call, on its own thread. {@code work} reports failure and interruption as error output. */
    default ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        return work.get();
    }

    /**
     * Is asked when the model has finished, and may return what it should still do.
     *
     * @param again whether the model was already sent back to work in this turn
     * @param agent the subagent that finished, or null for the main one
     */
    default Optional<String> beforeStop(String answer, boolean again, @Nullable Subagent agent) {
        return Optional.empty();
    }

    /** Is asked before a summary is made, and may return a reason not to make it. */
    default Optional<String> beforeSummary(boolean manual, String focus) {
        return Optional.empty();
    }

    /** Is called once a summary has replaced the older steps. */
    default void afterSummary(boolean manual, String summary) {}

    /** Is called as each turn ends, for whatever reason, before its result is made. */
    default void turnEnding() {}

    /** Sees each event but the partial ones before the caller does. A turn's last one is its result. It must be quick, and not throw. */
    default void observe(Event event) {}

    /** Is called just before {@link #close}, if that is because a new conversation takes this one's place. */
    default void sessionCleared() {}

    /** Is called as the engine closes, while the journal is still open. */
    @Override
    default void close() {}
}
