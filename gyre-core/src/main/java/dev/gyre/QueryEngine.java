package dev.gyre;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.compaction.ContextUsage;
import dev.gyre.cost.Bill;
import dev.gyre.event.Turn;
import dev.gyre.extension.Command;
import dev.gyre.internal.engine.Engine;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.Thinking;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.tool.FileState;
import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.FileRewind;
import dev.gyre.undo.Rewind;
import dev.gyre.undo.TurnChanges;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One conversation. It runs one turn at a time, and carries history, usage and file state from each to the next. Any
 * thread may call any method. An idle engine holds no thread, and no process but those that were asked for: background
 * jobs and MCP servers.
 */
public final class QueryEngine implements AutoCloseable {
    private final Engine engine;
    private final Consumer<QueryEngine> onClose;

    QueryEngine(Engine engine, Consumer<QueryEngine> onClose) {
        this.engine = engine;
        this.onClose = onClose;
    }

    /** Submits text. See {@link #submitMessage(Prompt)}. */
    public Turn submitMessage(String text) {
        return submitMessage(Prompt.of(text));
    }

    /** Submits text, images and documents. See {@link #submitMessage(Prompt)}. */
    public Turn submitMessage(List<Block> content) {
        return submitMessage(Prompt.of(content));
    }

    /**
     * Returns the turn that answers a prompt. It starts when it is read, and reports every failure in its result. If the
     * calling thread has left an earlier turn unfinished, that turn is cancelled.
     *
     * @throws IllegalStateException if another thread's turn is running, or the engine is closed
     */
    public Turn submitMessage(Prompt prompt) {
        return engine.submit(prompt);
    }

    /** Adds a prompt that joins the running turn at its next step, or else the next turn. It is never a command. */
    public void queue(Prompt prompt) {
        engine.queue(prompt);
    }

    /** Takes back the queued prompts that no turn has taken up. */
    public List<Prompt> takeQueued() {
        return engine.takeQueued();
    }

    /** Stops the current turn without waiting for it. The turn still ends with a result, and the conversation goes on. */
    public void interrupt() {
        engine.interrupt();
    }

    /** Returns the call whose approval was deferred, or was still open when an earlier process died. */
    public Optional<Block.ToolCall> pendingApproval() {
        return conversation().pendingApproval();
    }

    /** Answers the {@link #pendingApproval} and goes on with its turn. */
    public Turn resumeTurn(Decision decision) {
        return engine.resume(decision);
    }

    /** Goes on with a turn that was paused or cut short by a crash. An open approval is asked for again. */
    public Turn resumeTurn() {
        return engine.resume(null);
    }

    /** Sets the model of later turns, by name or alias. Null goes back to the one that the engine opened with. */
    public void setModel(@Nullable String name) {
        engine.session().models().choose(name);
    }

    /** Returns the model of later turns. */
    public ModelInfo model() {
        return engine.session().models().current().info();
    }

    /** Returns the models of the catalogue, with those that the settings add. */
    public List<ModelInfo> models() {
        return engine.session().models().catalogue();
    }

    /** Sets how much the model thinks in later turns. */
    public void setThinking(Thinking thinking) {
        engine.session().models().setThinking(thinking);
    }

    /** Returns the mode in force, which the approval of a plan or a call may have changed. */
    public PermissionMode permissionMode() {
        return engine.session().permissions().mode();
    }

    /** Changes the mode at once, even during a turn. */
    public void setPermissionMode(PermissionMode mode) {
        updatePermissions(new PermissionUpdate.Mode(mode, PermissionUpdate.Destination.SESSION));
    }

    /** Changes rules, folders or the mode at once, even during a turn. The change outlasts {@code /clear}. */
    public void updatePermissions(PermissionUpdate update) {
        engine.session().permissions().apply(update);
    }

    /** Returns the id under which the conversation is stored. {@code /clear} changes it. */
    public String sessionId() {
        return engine.session().journal().sessionId();
    }

    /** Returns the history as the model sees it now, so without what compaction has shed. */
    public List<Message> messages() {
        return conversation().messages();
    }

    /** Returns what the model knows of files, which another engine can start from. */
    public List<FileState> fileStates() {
        return conversation().files();
    }

    /** Returns what the whole conversation has cost. */
    public Bill bill() {
        return conversation().bill();
    }

    /** Lists the user messages, oldest first, as points to {@link #rewind} to. */
    public List<Checkpoint> checkpoints() {
        return engine.session().checkpoints().checkpoints();
    }

    /** Returns the files and lines that Gyre changed after each user message. */
    public List<TurnChanges> changes() {
        return engine.session().checkpoints().changes();
    }

    /**
     * Takes the files, the conversation or both back to just before a user message.
     *
     * @throws IllegalStateException if a turn is running
     */
    public FileRewind rewind(Rewind request) {
        return engine.whileIdle(session -> session.checkpoints().rewind(request, session.journal()));
    }

    /** Returns the bill by what it paid for, such as replies, summaries, subagents and failed attempts. */
    public Map<String, Bill> billByPurpose() {
        return conversation().billByPurpose();
    }

    /** Returns what fills the model's window. The system prompt and the tools count from the first turn on. */
    public ContextUsage contextUsage() {
        return engine.session().contextUsage();
    }

    /** Returns the slash commands. */
    public List<Command> commands() {
        return List.copyOf(engine.session().commands().values());
    }

    /** Returns the kinds of subagent. */
    public List<AgentDefinition> agents() {
        return List.copyOf(engine.session().subagents().definitions());
    }

    /** Stops a background job or subagent, and returns whether it was running. */
    public boolean stopTask(String taskId) {
        return engine.session().stopTask(taskId);
    }

    /** Returns this conversation's extension of a type, such as one that the caller installed. */
    public <E> Optional<E> extension(Class<E> type) {
        return engine.session().extension(type);
    }

    /** Cancels a running turn, ends all processes that the conversation started, and gives up the stored session. */
    @Override
    public void close() {
        try (engine) {
            onClose.accept(this);
        }
    }

    private Conversation conversation() {
        return engine.session().journal().conversation();
    }
}
