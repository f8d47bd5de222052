package dev.gyre.testkit;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * A model server on loopback that plays a script, and refuses each request that the real API would refuse.
 *
 * {@snippet :
 * try (ScriptedModel model = ScriptedModel.start()) {
 *     Answer read = Answer.call("Read", "file_path", file);
 *     model.reply(read, Answer.text("It says hello."));
 *     runAgentWith(model.environment());
 *     assertThat(model.lastRequest().resultOf(read).text()).contains("hello");
 * }
 * }
 *
 * <p>Thread-safe. Each request has its own virtual thread, so a reply that waits holds up no other.
 */
public final class ScriptedModel implements AutoCloseable {
    /** The API key in {@link #environment()}. Any other is accepted too. */
    public static final String API_KEY = "test-key";

    private static final int MAX_CONNECTIONS = 10_000;

    private final List<Dialect> dialects = newDialects();
    private final Queue<Answer> script = new ConcurrentLinkedQueue<>();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private final AtomicReference<@Nullable Throwable> scriptFailure = new AtomicReference<>();
    private final AtomicInteger requestCount = new AtomicInteger();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpServer server;
    private volatile Function<Request, Answer> afterScript = request -> Answer.text("done");
    private volatile @Nullable Answer summary;
    private volatile @Nullable Request lastRequest;
    private volatile InstantSource clock = InstantSource.system();
    private volatile int window = Integer.MAX_VALUE;
    private volatile boolean keepsRequests = true;
    private volatile boolean expectsViolations;

    private ScriptedModel(HttpServer server) {
        this.server = server;
    }

    /** Starts a server on a free port. */
    public static ScriptedModel start() {
        return listen(null);
    }

    /** Starts a server that speaks HTTPS. A client must be told to trust the certificate. */
    public static ScriptedModel start(LoopbackCertificate certificate) {
        return listen(new HttpsConfigurator(certificate.serverContext()));
    }

    private static ScriptedModel listen(@Nullable HttpsConfigurator tls) {
        // The JDK's server takes these from nowhere else. Without them a reply stalls for 40 ms,
        // and idle connections beyond the 200th are closed under their clients.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxIdleConnections", String.valueOf(MAX_CONNECTIONS));
        try {
            HttpServer server = tls == null ? HttpServer.create() : HttpsServer.create();
            if (server instanceof HttpsServer secure) {
                secure.setHttpsConfigurator(tls);
            }
            server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), MAX_CONNECTIONS);
            ScriptedModel model = new ScriptedModel(server);
            server.setExecutor(model.threads);
            server.createContext("/", model::handle);
            server.start();
            return model;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on loopback", e);
        }
    }

    /** The first also words the errors for paths that none serves. */
    private static List<Dialect> newDialects() {
        List<Dialect> dialects = new ArrayList<>(
                List.of(new MessagesDialect(), new ResponsesDialect(), new BedrockDialect(), new VertexDialect()));
        for (ChatServer server : ChatServer.values()) {
            dialects.add(new ChatDialect(server));
        }
        return List.copyOf(dialects);
    }

    /** Queues answers, one for each request. A refused request uses none up. */
    public ScriptedModel reply(Answer... answers) {
        script.addAll(List.of(answers));
        return this;
    }

    /** Answers whenever the queue is empty, in place of "done". If the function throws, {@link #close()} fails. */
    public ScriptedModel replyWith(Function<Request, Answer> answers) {
        afterScript = answers;
        return this;
    }

    /** Gives this answer to each request that {@linkplain Request#asksForSummary asks for a summary}, ahead of the queue. */
    public ScriptedModel replyToSummariesWith(Answer answer) {
        summary = answer;
        return this;
    }

    /** Refuses longer prompts with the API's overflow error, which is not a violation. */
    public ScriptedModel window(int tokens) {
        window = tokens;
        return this;
    }

    /** Sets the clock by which entries of the prompt cache expire. */
    public ScriptedModel clock(InstantSource source) {
        clock = source;
        return this;
    }

    /** Keeps only the last request from now on, so that a long run does not fill the heap. */
    public ScriptedModel keepNoRequests() {
        keepsRequests = false;
        return this;
    }

    /** Lets {@link #close()} pass in spite of {@link #violations()}. The requests are still refused. */
    public ScriptedModel expectViolations() {
        expectsViolations = true;
        return this;
    }

    /** Returns the base URL, without a path. */
    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    /** Returns the variables that point a client of any provider here: dummy keys and base URLs, and nothing else. */
    public Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>();
        dialects.forEach(dialect -> variables.putAll(dialect.environment(url())));
        return Map.copyOf(variables);
    }

    /** Returns the requests for a reply so far, refused ones too, in order of arrival. */
    public List<Request> requests() {
        return List.copyOf(requests);
    }

    public int requestCount() {
        return requestCount.get();
    }

    public Request lastRequest() {
        Request last = lastRequest;
        if (last == null) {
            throw new AssertionError("The model has had no request");
        }
        return last;
    }

    /** Returns the error of each request that broke a rule of the API. */
    public List<String> violations() {
        return List.copyOf(violations);
    }

    /**
     * Stops the server and drops its connections.
     *
     * @throws AssertionError if a request broke a rule of the API, or the script threw
     */
    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        Throwable failure = scriptFailure.get();
        if (failure != null) {
            throw new AssertionError("The model's script failed: " + failure, failure);
        }
        if (!expectsViolations && !violations.isEmpty()) {
            throw new AssertionError(
                    "The real API would refuse " + violations.size() + " request(s). The first: " + violations.peek());
        }
    }

    private void handle(HttpExchange http) throws IOException {
        String path = http.getRequestURI().getPath();
        Optional<Dialect> dialect =
                dialects.stream().filter(candidate -> candidate.serves(path)).findFirst();
        Responder responder = new Responder(http, dialect.orElse(dialects.getFirst()));
        try {
            if (dialect.isPresent() && http.getRequestMethod().equals("POST")) {
                serve(receive(http), responder);
            } else {
                servePage(path, responder);
            }
        } catch (BrokenRule broken) {
            violations.add(String.valueOf(broken.getMessage()));
            responder.fail(broken.answer());
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | AssertionError e) {
            if (!threads.isShutdown()) {
                scriptFailure.compareAndSet(null, e);
            }
            responder.fail(Answer.error(400, "invalid_request_error", "The model's script failed: " + e));
        }
    }

    private void serve(Dialect.Incoming incoming, Responder responder) throws IOException, InterruptedException {
        Dialect.Exchange exchange = responder.dialect().read(incoming);
        Optional<JsonNode> immediate = exchange.immediateResponse();
        if (immediate.isPresent()) {
            exchange.check();
            responder.json(200, immediate.get());
            return;
        }
        Request request = new Request(incoming, exchange);
        lastRequest = request;
        if (keepsRequests) {
            requests.add(request);
        }
        requestCount.incrementAndGet();
        BrokenRule.require(
                !Wire.anyString(incoming.body(), ScriptedModel::hasLoneSurrogate),
                "",
                "The request body is not valid JSON: no low surrogate in string");
        exchange.check();
        int tokens = exchange.tokens().total();
        Answer answer = tokens > window ? responder.dialect().overflow(tokens, window) : answerTo(request);
        responder.send(answer, exchange, responder.dialect().streams(incoming));
    }

    private void servePage(String path, Responder responder) throws IOException {
        Optional<JsonNode> page = dialects.stream()
                .flatMap(each -> each.page(path, window).stream())
                .findFirst();
        if (page.isPresent()) {
            responder.json(200, page.get());
        } else {
            responder.fail(Answer.error(404, "not_found_error", "Not found: " + path));
        }
    }

    private Answer answerTo(Request request) {
        Answer forSummaries = summary;
        if (forSummaries != null && request.asksForSummary()) {
            return forSummaries;
        }
        Answer next = script.poll();
        return next != null ? next : afterScript.apply(request);
    }

    private Dialect.Incoming receive(HttpExchange http) throws IOException {
        byte[] body = http.getRequestBody().readNBytes(Wire.MAX_BODY_BYTES + 1);
        if (body.length > Wire.MAX_BODY_BYTES) {
            http.getRequestBody().transferTo(OutputStream.nullOutputStream());
            throw new BrokenRule(413, "request_too_large", "Request exceeds the maximum size");
        }
        Map<String, String> headers = new HashMap<>();
        http.getRequestHeaders()
                .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
        try {
            return new Dialect.Incoming(
                    http.getRequestURI().getPath(), Map.copyOf(headers), Wire.MAPPER.readTree(body), clock.instant());
        } catch (JacksonException e) {
            throw new BrokenRule("The request body is not valid JSON: " + e.getOriginalMessage());
        }
    }

    private static boolean hasLoneSurrogate(String text) {
        int index = 0;
        while (index < text.length()) {
            int codePoint = text.codePointAt(index);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                return true;
            }
            index += Character.charCount(codePoint);
        }
        return false;
    }
}
