package dev.gyre.internal.mcp.client;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.mcp.config.Definition;
import dev.gyre.internal.mcp.config.Limits;
import dev.gyre.internal.mcp.wire.Caller;
import dev.gyre.internal.mcp.wire.RequestFailure;
import dev.gyre.internal.support.Texts;
import dev.gyre.workspace.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A server, through all its restarts. Thread-safe, so many conversations can share one.
 *
 * <p>A server acts on a call at most once. If it is lost meanwhile the call fails, and the next one starts the server
 * again. Only a call that was turned away because its session had expired is repeated, in a new session.
 */
public final class Connection implements AutoCloseable {
    private final Definition definition;
    private final Workspace workspace;
    private final Limits limits;
    private final @Nullable UnaryOperator<JsonNode> elicitor;
    private final ReentrantLock changing = new ReentrantLock();
    private volatile @Nullable ServerRun run;
    private boolean closed;

    @FunctionalInterface
    private interface Exchange<T> {
        T with(ServerRun run) throws InterruptedException;
    }

    /**
     * Makes a connection that is not started yet.
     *
     * @param elicitor for questions that belong to no call, or null if the server should ask none at all
     */
    public Connection(Definition definition, Workspace workspace, @Nullable UnaryOperator<JsonNode> elicitor) {
        this.definition = definition;
        this.workspace = workspace;
        this.limits = Limits.of(workspace);
        this.elicitor = elicitor;
    }

    public Definition definition() {
        return definition;
    }

    public Limits limits() {
        return limits;
    }

    public Snapshot snapshot() {
        ServerRun current = run;
        return current == null ? Snapshot.DISABLED : current.snapshot();
    }

    /** Stops the server if it runs, and starts it in the background. */
    public void start() {
        changing.lock();
        try {
            if (!closed) {
                Optional<ServerRun> last = Optional.ofNullable(run);
                ServerRun next = new ServerRun(
                        definition.address(),
                        workspace,
                        limits.start(),
                        elicitor,
                        snapshot().listing());
                run = next;
                last.ifPresent(ServerRun::close); // before the next one runs, as it may hold a port or a lock
                Thread.startVirtualThread(next::run);
            }
        } finally {
            changing.unlock();
        }
    }

    public void stop() {
        changing.lock();
        try {
            ServerRun last = run;
            run = null;
            Optional.ofNullable(last).ifPresent(ServerRun::close);
        } finally {
            changing.unlock();
        }
    }

    /** Waits until it has connected or failed, or the deadline has passed. An interrupt is kept for the caller. */
    public void awaitStart(Deadline deadline) {
        ServerRun current = run;
        try {
            if (current != null) {
                current.awaitSettled(deadline);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits until it has connected or failed, which its own limit bounds. */
    public void awaitStart() {
        awaitStart(Deadline.in(Limits.LONGEST_CALL));
    }

    /** Returns a request's result, or throws a {@link GyreException} that names the server. */
    public JsonNode request(String method, ObjectNode params, Caller caller) throws InterruptedException {
        try {
            return inLiveSession(current -> {
                JsonNode result = current.protocol().request(method, params, silence(), caller);
                current.catchUp();
                return result;
            });
        } catch (GyreException e) {
            boolean unknown = e instanceof RequestFailure failure
                    && (failure.kind() == RequestFailure.Kind.BROKEN
                            || failure.kind() == RequestFailure.Kind.TIMED_OUT);
            throw new GyreException(
                    about(Texts.describe(e))
                            + (unknown ? "\nThe call was not repeated. It may have taken effect." : ""),
                    e);
        }
    }

    /** Returns the items of all pages of a list. */
    public List<JsonNode> list(String method, String field) throws InterruptedException {
        try {
            return inLiveSession(current -> current.protocol().list(method, field, Deadline.in(silence())));
        } catch (GyreException e) {
            throw new GyreException(about(Texts.describe(e)), e);
        }
    }

    /** Takes a message that a hosted server sent by itself. */
    public void receive(JsonNode message) {
        Optional.ofNullable(run).ifPresent(current -> current.receive(message));
    }

    /** Puts the server's name before a sentence about it. */
    public String about(String sentence) {
        return "MCP server \"" + definition.name() + "\": " + sentence;
    }

    @Override
    public void close() {
        changing.lock();
        try {
            closed = true;
            stop();
        } finally {
            changing.unlock();
        }
    }

    private Duration silence() {
        return requireNonNullElse(definition.timeout(), limits.silence());
    }

    private <T> T inLiveSession(Exchange<T> exchange) throws InterruptedException {
        try {
            return exchange.with(running());
        } catch (RequestFailure failure) {
            if (failure.kind() != RequestFailure.Kind.SESSION_EXPIRED) {
                throw failure;
            }
            return exchange.with(running());
        }
    }

    private ServerRun running() {
        changing.lock();
        try {
            if (!snapshot().error().isEmpty()) {
                start();
            }
            return Optional.ofNullable(run).orElseThrow(() -> new GyreException("It is switched off."));
        } finally {
            changing.unlock();
        }
    }
}
