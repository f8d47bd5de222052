package dev.gyre.internal.mcp.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.config.Address;
import dev.gyre.internal.mcp.wire.Caller;
import dev.gyre.internal.mcp.wire.Line;
import dev.gyre.internal.mcp.wire.Peer;
import dev.gyre.internal.mcp.wire.RequestFailure;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One run of a server, from its start until it is lost or closed. Thread-safe. */
final class Attempt implements Peer.Listener, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Attempt.class.getName());

    private final Line line;
    private final JsonNode roots;
    private final Duration startLimit;
    private final @Nullable UnaryOperator<JsonNode> elicitor;
    private final AtomicReference<Standing> standing;
    private final CountDownLatch settled = new CountDownLatch(1);
    private final AtomicBoolean stale = new AtomicBoolean();
    private final ReentrantLock listing = new ReentrantLock();
    private volatile @Nullable Peer peer;
    private volatile @Nullable Dialogue dialogue;

    /** The catalog that was known before stands in for the new one while the server starts. */
    Attempt(
            Address address,
            Workspace workspace,
            Duration startLimit,
            @Nullable UnaryOperator<JsonNode> elicitor,
            Catalog known) {
        this.line = new Line(address, workspace, this);
        this.roots = Json.object()
                .set(
                        "roots",
                        Json.array()
                                .add(Json.object()
                                        .put("uri", workspace.folder().toUri().toString())));
        this.startLimit = startLimit;
        this.elicitor = elicitor;
        this.standing = new AtomicReference<>(new Standing(Standing.State.PENDING, "", known));
    }

    Standing standing() {
        return requireNonNull(standing.get());
    }

    /** Connects, and then waits for news if the server needs that. It runs on a thread of its own. */
    void run() {
        try {
            Dialogue begun = connect();
            if (begun != null) {
                begun.listen();
            }
        } catch (InterruptedException | GyreException e) {
            LOG.log(Level.DEBUG, "A server no longer reports changes", e);
        }
    }

    /** Waits until it has connected or failed, or the deadline has passed. */
    boolean awaitSettled(Deadline deadline) throws InterruptedException {
        return settled.await(deadline.left().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns the dialogue once there is one, or fails with the reason why there is none. */
    Dialogue dialogue() throws InterruptedException {
        settled.await(); // the start has its own limit
        Dialogue ready = dialogue;
        if (ready == null || standing().state() != Standing.State.CONNECTED) {
            throw new GyreException(standing().error());
        }
        return ready;
    }

    /** Returns once the catalog holds the changes that the server has announced so far. */
    void catchUp() throws InterruptedException {
        listing.lockInterruptibly();
        try {
            Dialogue ready = dialogue;
            if (ready != null && stale.getAndSet(false)) {
                Catalog catalog = ready.catalog(Deadline.in(startLimit));
                advance(now -> new Standing(now.state(), "", catalog));
            }
        } catch (GyreException e) {
            LOG.log(Level.DEBUG, "A server's new lists could not be had, so the old ones stay", e);
        } finally {
            listing.unlock();
        }
    }

    void receive(JsonNode message) {
        Optional.ofNullable(peer).ifPresent(open -> open.receive(message));
    }

    @Override
    public JsonNode roots() {
        return roots;
    }

    /** A question does not say which call it belongs to. So if several conversations wait, none of them is shown it. */
    @Override
    public JsonNode elicit(JsonNode question, List<Caller> waiting) {
        List<UnaryOperator<JsonNode>> candidates =
                waiting.stream().map(Caller::elicitor).distinct().toList();
        return (candidates.size() == 1 ? candidates.getFirst() : requireNonNullElse(elicitor, Caller.DECLINE))
                .apply(question);
    }

    @Override
    public void listsChanged() {
        if (!stale.getAndSet(true)) {
            Thread.startVirtualThread(new FutureTask<@Nullable Void>(() -> {
                catchUp();
                return null;
            }));
        }
    }

    @Override
    public void lost(RequestFailure reason) {
        fail(reason);
    }

    @Override
    public void close() {
        end(Standing.State.FAILED, "The connection was closed.");
        line.close();
    }

    private @Nullable Dialogue connect() throws InterruptedException {
        Deadline deadline = Deadline.in(startLimit);
        listing.lock();
        try {
            Peer opened = line.open();
            peer = opened;
            Dialogue begun = Dialogue.begin(line, opened, roots, elicitor != null, deadline);
            stale.set(false);
            Catalog first = begun.catalog(deadline);
            Catalog catalog =
                    stale.getAndSet(false) ? begun.catalog(deadline) : first; // many add tools just after the handshake
            dialogue = begun;
            advance(now -> new Standing(Standing.State.CONNECTED, "", catalog));
            return begun;
        } catch (RuntimeException | LinkageError e) {
            fail(e);
            return null;
        } finally {
            listing.unlock();
            settled.countDown();
        }
    }

    private void fail(Throwable cause) {
        boolean unauthorized =
                cause instanceof RequestFailure failure && failure.kind() == RequestFailure.Kind.UNAUTHORIZED;
        end(unauthorized ? Standing.State.NEEDS_AUTH : Standing.State.FAILED, Texts.describe(cause));
        Thread.startVirtualThread(line::close);
    }

    private void end(Standing.State state, String error) {
        advance(now -> new Standing(state, error, now.catalog()));
        settled.countDown();
    }

    /** The first failure is the one that counts, and nothing follows it. */
    private void advance(UnaryOperator<Standing> step) {
        standing.updateAndGet(now -> now.error().isEmpty() ? step.apply(now) : now);
    }
}
