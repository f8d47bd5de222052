package dev.gyre.internal.mcp.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.config.Address;
import dev.gyre.internal.mcp.wire.Caller;
import dev.gyre.internal.mcp.wire.Link;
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
final class ServerRun implements Peer.Listener, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(ServerRun.class.getName());

    private final Link link;
    private final JsonNode roots;
    private final Duration startLimit;
    private final @Nullable UnaryOperator<JsonNode> elicitor;
    private final AtomicReference<Snapshot> snapshot;
    private final CountDownLatch settled = new CountDownLatch(1);
    private final AtomicBoolean stale = new AtomicBoolean();
    private final ReentrantLock refreshing = new ReentrantLock();
    private volatile @Nullable Peer peer;
    private volatile @Nullable Protocol protocol;

    /** The listing that was known before stands in for the new one while the server starts. */
    ServerRun(
            Address address,
            Workspace workspace,
            Duration startLimit,
            @Nullable UnaryOperator<JsonNode> elicitor,
            Listing known) {
        this.link = new Link(address, workspace, this);
        this.roots = Json.object()
                .set(
                        "roots",
                        Json.array()
                                .add(Json.object()
                                        .put("uri", workspace.folder().toUri().toString())));
        this.startLimit = startLimit;
        this.elicitor = elicitor;
        this.snapshot = new AtomicReference<>(new Snapshot(Snapshot.State.PENDING, "", known));
    }

    Snapshot snapshot() {
        return requireNonNull(snapshot.get());
    }

    /** Connects, and then listens for changes if the server needs an open request for that. It blocks for as long. */
    void run() {
        try {
            Protocol begun = connect();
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

    /** Waits for the start, and returns the means to send requests, or fails with the reason why it did not connect. */
    Protocol protocol() throws InterruptedException {
        settled.await(); // the start has its own limit
        Protocol ready = protocol;
        if (ready == null || snapshot().state() != Snapshot.State.CONNECTED) {
            throw new GyreException(snapshot().error());
        }
        return ready;
    }

    /** Returns once the listing holds the changes that the server has announced so far. */
    void catchUp() throws InterruptedException {
        refreshing.lockInterruptibly();
        try {
            Protocol ready = protocol;
            if (ready != null && stale.getAndSet(false)) {
                Listing listing = ready.listing(Deadline.in(startLimit));
                advance(now -> new Snapshot(now.state(), "", listing));
            }
        } catch (GyreException e) {
            LOG.log(Level.DEBUG, "A server's new lists could not be had, so the old ones stay", e);
        } finally {
            refreshing.unlock();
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
        end(Snapshot.State.FAILED, "The connection was closed.");
        link.close();
    }

    private @Nullable Protocol connect() throws InterruptedException {
        Deadline deadline = Deadline.in(startLimit);
        refreshing.lock();
        try {
            Peer opened = link.open();
            peer = opened;
            Protocol begun = Protocol.begin(link, opened, roots, elicitor != null, deadline);
            stale.set(false);
            Listing first = begun.listing(deadline);
            Listing listing =
                    stale.getAndSet(false) ? begun.listing(deadline) : first; // many add tools just after the handshake
            protocol = begun;
            advance(now -> new Snapshot(Snapshot.State.CONNECTED, "", listing));
            return begun;
        } catch (RuntimeException | LinkageError e) {
            fail(e);
            return null;
        } finally {
            refreshing.unlock();
            settled.countDown();
        }
    }

    private void fail(Throwable cause) {
        boolean unauthorized =
                cause instanceof RequestFailure failure && failure.kind() == RequestFailure.Kind.UNAUTHORIZED;
        end(unauthorized ? Snapshot.State.NEEDS_AUTH : Snapshot.State.FAILED, Texts.describe(cause));
        Thread.startVirtualThread(link::close);
    }

    private void end(Snapshot.State state, String error) {
        advance(now -> new Snapshot(state, error, now.listing()));
        settled.countDown();
    }

    /** The first failure is the one that counts, and nothing follows it. */
    private void advance(UnaryOperator<Snapshot> step) {
        snapshot.updateAndGet(now -> now.error().isEmpty() ? step.apply(now) : now);
    }
}
