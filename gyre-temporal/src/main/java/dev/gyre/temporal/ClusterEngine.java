package dev.gyre.temporal;

import dev.gyre.cost.Bill;
import dev.gyre.error.GyreException;
import dev.gyre.internal.cluster.Request;
import dev.gyre.internal.cluster.TurnOptions;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.support.Ids;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import dev.gyre.permission.Decision;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One conversation on a cluster, with the turns and events of a local {@link QueryEngine}. Any number of these, in any
 * process, may work on one conversation: their requests run in order of arrival. It holds nothing but memory. Thread-safe.
 */
public final class ClusterEngine implements AutoCloseable {
    private final ConversationClient client;
    private final TurnOptions options;
    /** Left by the last turn, so that the next need not read the journal from its start. */
    private final AtomicReference<@Nullable Follower> spare = new AtomicReference<>();

    private volatile @Nullable ClusterTurn last;

    ClusterEngine(ConversationClient client, TurnOptions options) {
        this.client = client;
        this.options = options;
    }

    /** Submits text. See {@link #submitMessage(Prompt)}. */
    public ClusterTurn submitMessage(String text) {
        return submitMessage(Prompt.of(text));
    }

    /** Submits text, images and documents. See {@link #submitMessage(Prompt)}. */
    public ClusterTurn submitMessage(List<Block> content) {
        return submitMessage(Prompt.of(content));
    }

    /**
     * Returns the turn that answers a prompt, which the worker treats as {@linkplain Prompt#remote remote}. The prompt's
     * id is the request id: a repeat of it runs nothing, and gives the events of the first.
     */
    public ClusterTurn submitMessage(Prompt prompt) {
        return turn(prompt.id(), 0, given -> new Request.Submit(prompt, given));
    }

    /** Follows a request that was submitted before, from a {@link ClusterTurn#position}, or from 0 for all its events. */
    public ClusterTurn attach(String requestId, long position) {
        return turn(requestId, position, null);
    }

    /** Returns the call that waits for an approval. It can wait for any time, and no worker need be up meanwhile. */
    public Optional<Block.ToolCall> pendingApproval() {
        return read(Conversation::pendingApproval);
    }

    /**
     * Answers the {@link #pendingApproval} and goes on with its turn.
     *
     * @throws GyreException if no approval is open
     */
    public ClusterTurn resumeTurn(Decision decision) {
        Block.ToolCall call = pendingApproval()
                .orElseThrow(() -> new GyreException("No approval is open in session " + sessionId() + "."));
        String id = Ids.next();
        return turn(id, 0, given -> new Request.Decide(id, call.id(), decision, given));
    }

    /** Stops this engine's unfinished turn, or else whichever is running, without waiting for it. */
    public void interrupt() {
        ClusterTurn own = last;
        if (own == null || !own.interrupt()) {
            client.interrupt(null);
        }
    }

    public String sessionId() {
        return client.sessionId();
    }

    /** Returns the history as the model sees it now. */
    public List<Message> messages() {
        return read(Conversation::messages);
    }

    /** Returns what the whole conversation has cost. */
    public Bill bill() {
        return read(Conversation::bill);
    }

    /** Frees what was read. Unlike a local engine's, a running turn goes on; {@link #attach} picks it up again. */
    @Override
    public void close() {
        spare.set(null);
    }

    private ClusterTurn turn(String requestId, long from, @Nullable Function<TurnOptions, Request> request) {
        ClusterTurn turn = new ClusterTurn(
                new Feed(client, requestId, from, () -> follower(requestId), spare::set), client, options, request);
        last = turn;
        return turn;
    }

    private Follower follower(String requestId) {
        Follower left = spare.getAndSet(null);
        return left == null || left.hasPassed(requestId) ? new Follower(client.store(), sessionId()) : left;
    }

    private <T> T read(Function<Conversation, T> question) {
        Follower follower = follower("");
        follower.catchUp("", Long.MAX_VALUE);
        T answer = question.apply(follower.conversation());
        spare.set(follower);
        return answer;
    }
}
