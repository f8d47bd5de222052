package dev.gyre.internal.mcp.wire;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientSession;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.lang.System.Logger.Level;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Blocking requests to one server, on the SDK's session. Thread-safe.
 *
 * <p>It uses the session directly, because the SDK's client above it cannot cancel a request, and binds a whole list
 * at once, so that one malformed tool would lose all the others.
 */
public final class Peer implements AutoCloseable {
    public static final String STATELESS_REVISION = "2026-07-28";

    /** For the SDK's own timers: the limits are kept here. */
    public static final Duration NO_LIMIT = Duration.ofDays(3650);

    private static final System.Logger LOG = System.getLogger(Peer.class.getName());
    private static final TypeRef<JsonNode> TREE = new TypeRef<>() {};
    private static final Duration PROBE_LIMIT = Duration.ofSeconds(10);
    private static final Duration FAREWELL_LIMIT = Duration.ofSeconds(1);
    private static final int MAX_OPEN_QUESTIONS = 32;

    /** What a server may ask and tell. Only {@link #elicit} may block. */
    public interface Listener {
        JsonNode roots();

        /** Answers a question, given who waits for the server just now. */
        JsonNode elicit(JsonNode question, List<Caller> waiting);

        void listsChanged();

        void lost(RequestFailure reason);
    }

    private final Listener listener;
    private final TrackedTransport transport;
    private final McpClientSession session;
    private final Map<String, OpenRequest> open = new ConcurrentHashMap<>();
    private final Set<Thread> questions = ConcurrentHashMap.newKeySet();
    private final AtomicLong tokens = new AtomicLong();
    private final AtomicBoolean probing = new AtomicBoolean();
    private final AtomicReference<@Nullable RequestFailure> end = new AtomicReference<>();
    private volatile boolean hasSession;

    Peer(McpClientTransport below, Listener listener) {
        this.listener = listener;
        this.transport = new TrackedTransport(below, this::lose);
        below.setExceptionHandler(this::suspect);
        Map<String, McpClientSession.RequestHandler<?>> requests = Map.of(
                "ping", params -> Mono.<Object>just(Json.object()),
                "roots/list", params -> Mono.<Object>just(listener.roots()),
                "elicitation/create",
                        params -> Mono.<Object>fromFuture(ask(Messages.wellFormed(Messages.tree(params)))));
        Map<String, McpClientSession.NotificationHandler> notifications = Map.of(
                "notifications/progress", params -> Mono.fromRunnable(() -> progressed(Messages.tree(params))),
                "notifications/tools/list_changed", params -> Mono.fromRunnable(listener::listsChanged),
                "notifications/prompts/list_changed", params -> Mono.fromRunnable(listener::listsChanged));
        this.session = new McpClientSession(NO_LIMIT, transport, requests, notifications, connecting -> connecting);
    }

    /**
     * Sends a request and waits for its result. At the limit, or on an interrupt, the server is told to stop.
     *
     * @param silence starts afresh with each progress report, and does not run while the user is being asked
     * @throws RequestFailure if there is no result
     */
    public JsonNode request(String method, ObjectNode params, Duration silence, Caller caller)
            throws InterruptedException {
        String token = "p" + tokens.incrementAndGet();
        ObjectNode sent = params.deepCopy();
        if (!caller.equals(Caller.NOBODY)) {
            sent.withObjectProperty("_meta").put("progressToken", token);
        }
        OpenRequest request = new OpenRequest(caller);
        open.put(token, request);
        try {
            RequestFailure ended = end.get();
            if (ended != null) {
                throw ended;
            }
            return await(method, sent, silence, request);
        } catch (RequestFailure failure) {
            if (failure.kind() == RequestFailure.Kind.SESSION_EXPIRED) {
                // Other open requests may have been acted on, so they must not fail as ones that are safe to repeat.
                lose(new RequestFailure(RequestFailure.Kind.BROKEN, Texts.describe(failure)));
            } else if (failure.kind() == RequestFailure.Kind.BROKEN
                    && hasSession
                    && end.get() == null
                    && !method.equals("ping")) {
                ping(); // before the caller hears, so that its next request does not go to a session that is gone
            }
            throw failure;
        } finally {
            open.remove(token);
        }
    }

    /** Ends the handshake of a revision that has one. */
    public void initialized(String revision, Duration limit) throws InterruptedException {
        transport.useRevision(revision);
        hasSession = true;
        sendAndWait(session.sendNotification("notifications/initialized", Json.object()), limit);
    }

    /** Takes a message that a hosted server sent by itself. */
    public void receive(JsonNode message) {
        Messages.read(message).ifPresent(transport::inject);
    }

    @Override
    public void close() {
        RequestFailure closed = new RequestFailure(RequestFailure.Kind.BROKEN, "The connection was closed.");
        if (end.compareAndSet(null, closed)) {
            failAll(closed);
        }
        try {
            sendAndWait(transport.closeGracefully(), FAREWELL_LIMIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private JsonNode await(String method, ObjectNode params, Duration silence, OpenRequest request)
            throws InterruptedException {
        Disposable subscription = session.sendRequest(method, params, TREE)
                .contextWrite(context -> context.put(OpenRequest.class, request))
                .subscribe(request::answered, request::failed);
        try {
            Optional<JsonNode> result = request.await(silence, () -> !questions.isEmpty());
            if (result.isEmpty()) {
                cancel(method, request, "timed out");
                throw new RequestFailure(
                        RequestFailure.Kind.TIMED_OUT,
                        "It did not answer " + method + " within " + Math.ceilDiv(silence.toMillis(), 100) / 10.0
                                + " s.");
            }
            return result.get();
        } catch (InterruptedException e) {
            cancel(method, request, "interrupted");
            throw e;
        } finally {
            subscription.dispose();
        }
    }

    private void cancel(String method, OpenRequest request, String reason) {
        request.id().ifPresent(id -> {
            transport.forget(id);
            if (end.get() == null && !method.equals("initialize")) { // the protocol forbids cancelling that
                session.sendNotification(
                                Messages.CANCELLED,
                                Json.object().put("reason", reason).set("requestId", Messages.tree(id)))
                        .onErrorComplete()
                        .subscribe();
            }
        });
        if (open.size() == 1) { // nobody else is left who could need the answers
            questions.forEach(Thread::interrupt);
        }
    }

    private CompletableFuture<JsonNode> ask(JsonNode question) {
        if (questions.size() >= MAX_OPEN_QUESTIONS) {
            return CompletableFuture.completedFuture(Caller.DECLINE.apply(question));
        }
        List<Caller> waiting = open.values().stream()
                .map(OpenRequest::caller)
                .filter(caller -> !caller.equals(Caller.NOBODY))
                .toList();
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return listener.elicit(question, waiting);
                    } finally {
                        open.values().forEach(request -> request.progressed(""));
                        questions.remove(Thread.currentThread());
                    }
                },
                work -> {
                    Thread thread = Thread.ofVirtual().unstarted(work);
                    questions.add(thread);
                    thread.start();
                });
    }

    private void progressed(JsonNode report) {
        OpenRequest request = open.get(report.path("progressToken").asString(""));
        if (request != null) {
            String count = number(report.path("progress"))
                    + (report.hasNonNull("total") ? "/" + number(report.path("total")) : "");
            request.progressed(Texts.wellFormed(
                    Texts.brief(count + " " + report.path("message").asString(""), 500)));
        }
    }

    private static String number(JsonNode value) {
        return value.asDecimal(BigDecimal.ZERO).stripTrailingZeros().toPlainString();
    }

    /** An HTTP transport reports any broken stream, also of a server that is well. A ping tells which it is. */
    private void suspect(Throwable failure) {
        if (failure instanceof RequestFailure) {
            lose(failure);
        } else if (hasSession && probing.compareAndSet(false, true)) {
            Thread.startVirtualThread(this::probe);
        }
    }

    private void probe() {
        try {
            ping();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            probing.set(false);
        }
    }

    private void ping() throws InterruptedException {
        try {
            request("ping", Json.object(), PROBE_LIMIT, Caller.NOBODY);
        } catch (RequestFailure failure) {
            if (failure.kind() == RequestFailure.Kind.BROKEN || failure.kind() == RequestFailure.Kind.UNAUTHORIZED) {
                lose(failure);
            }
        }
    }

    /** The listener hears first, so that whoever gets the failure finds the server marked as gone. */
    private void lose(Throwable cause) {
        RequestFailure failure = Messages.failure(cause);
        if (end.compareAndSet(null, failure)) {
            listener.lost(failure);
            failAll(failure);
        }
    }

    private void failAll(RequestFailure failure) {
        open.values().forEach(request -> request.failed(failure));
        questions.forEach(Thread::interrupt);
    }

    /** For messages that need no answer. If one fails, so will the next request, which says why. */
    private static void sendAndWait(Mono<Void> sending, Duration limit) throws InterruptedException {
        try {
            sending.toFuture().get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.log(Level.DEBUG, "A message to a server was not delivered", e);
        }
    }
}
