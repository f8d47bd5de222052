package dev.gyre.internal.model;

import static dev.gyre.internal.model.RawServer.readRequest;
import static dev.gyre.internal.model.RawServer.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.internal.model.http.Http;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.http.Request;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelException.Kind;
import dev.gyre.model.Reply;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.LoopbackCertificate;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ConnectionTest {
    private static final String BEGUN =
            RawServer.events("{'type':'message_start','message':{'id':'m','usage':{'input_tokens':7}}}");
    private static final String WHOLE = BEGUN + RawServer.events("{'type':'message_stop'}");

    @AutoClose
    final Caller caller = new Caller();

    private final CountDownLatch answered = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);

    @Test
    void usesOneConnectionForManyRequests() throws Exception {
        try (RawServer server = serving(RawServer.answering(200, "text/event-stream", WHOLE))) {
            for (int i = 0; i < 5; i++) {
                caller.greet("opus");
            }

            assertThat(server.connections).hasValue(1);
        }
    }

    @Test
    void closesAConnectionThatFallsSilent() throws Exception {
        caller.idleLimit = Duration.ofMillis(300);
        try (RawServer server = serving(sendingOnly(BEGUN))) {
            assertThat(caller.failure("opus"))
                    .hasMessageContaining("silent for 0.3 s")
                    .matches(ModelException::retryable);
            closed.await();
        }
    }

    @Test
    void givesUpOnAServerThatStopsReading() throws Exception {
        try (RawServer server = new RawServer(connection -> closed.await());
                Http http = new Http()) {
            Request upload = new Request(
                    URI.create(server.url()),
                    Map.of(),
                    Collections.nCopies(32, new byte[1024 * 1024]),
                    Duration.ofMillis(300));

            assertThatThrownBy(() -> http.send(Network.of(caller.workspace()), upload))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void doesNotWaitForTheEndOfAStreamWhoseReplyIsComplete() throws Exception {
        caller.idleLimit = Duration.ofHours(1);
        try (RawServer server = serving(sendingOnly(WHOLE))) {
            assertThat(caller.greet("opus").id()).isEqualTo("m");
            closed.await();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInterruptClosesTheConnectionOnAnyKindOfThread(boolean virtual) throws Exception {
        caller.idleLimit = Duration.ofHours(1);
        try (RawServer server = serving(sendingOnly(BEGUN))) {
            FutureTask<ModelException> attempt = new FutureTask<>(() -> caller.failure("opus"));
            Thread thread = (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(attempt);
            answered.await();
            thread.interrupt();

            assertThat(attempt.get().kind()).isEqualTo(Kind.INTERRUPTED);
            closed.await();
        }
    }

    @Test
    void holdsAThousandRepliesOpenAtOnce() throws Exception {
        CountDownLatch allArrived = new CountDownLatch(1000);
        caller.server.keepNoRequests().replyWith(request -> {
            allArrived.countDown();
            return Answer.of(Part.waitFor(allArrived), Part.text("ok"));
        });
        caller.idleLimit = Duration.ofMinutes(1);

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Reply> reply :
                    threads.invokeAll(Collections.<Callable<Reply>>nCopies(1000, () -> caller.greet("opus")))) {
                assertThat(Message.textOf(reply.get().content())).isEqualTo("ok");
            }
        }
    }

    @Test
    void tunnelsThroughAProxyWithAPasswordToAServerWithItsOwnAuthority(@TempDir Path folder) throws Exception {
        List<String> seenByProxy = new CopyOnWriteArrayList<>();
        LoopbackCertificate certificate = LoopbackCertificate.createIn(folder, "model.invalid");
        var listener = certificate
                .serverContext()
                .getServerSocketFactory()
                .createServerSocket(0, 0, InetAddress.getLoopbackAddress());
        try (RawServer server = new RawServer(listener, RawServer.answering(200, "text/event-stream", WHOLE));
                RawServer proxy = new RawServer(client -> tunnel(client, server.port(), seenByProxy))) {
            caller.environment.putAll(Map.of(
                    "ANTHROPIC_BASE_URL",
                    "https://model.invalid",
                    "HTTPS_PROXY",
                    "http://me:p%40ss@127.0.0.1:" + proxy.port()));
            assertThat(caller.failure("opus")).hasMessageContaining("GYRE_CA_CERTS");

            caller.environment.put("GYRE_CA_CERTS", certificate.pem().toString());
            assertThat(caller.greet("opus").id()).isEqualTo("m");

            caller.environment.put("ANTHROPIC_BASE_URL", "https://other.invalid");
            assertThat(caller.failure("opus")).hasMessageContaining("not trusted");
            assertThat(seenByProxy)
                    .allMatch(head -> head.startsWith("CONNECT "))
                    .noneMatch(head -> head.contains(ScriptedModel.API_KEY));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "api.example.com, true",
        "corp.test, false",
        "a.corp.test, false",
        "notcorp.test, true",
        "10.2.3.4, false",
        "11.2.3.4, true",
        "port.test:8443, false",
        "port.test, true",
        "localhost:1, false",
        "127.0.0.1:1, false",
        "[::1]:1, false"
    })
    void leavesOutTheProxyForListedHostsAndLoopback(String authority, boolean proxied) {
        caller.environment.putAll(
                Map.of("https_proxy", "proxy.invalid:3128", "NO_PROXY", ".Corp.test, 10.0.0.0/8,port.test:8443"));

        assertThat(Network.of(caller.workspace()).proxyFor(URI.create("https://" + authority)))
                .isEqualTo(proxied ? URI.create("http://proxy.invalid:3128") : null);
    }

    private RawServer serving(RawServer.Handler handler) throws IOException {
        RawServer server = new RawServer(handler);
        caller.environment.put("ANTHROPIC_BASE_URL", server.url());
        return server;
    }

    private RawServer.Handler sendingOnly(String events) {
        return connection -> {
            readRequest(connection);
            write(connection, "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n" + events);
            answered.countDown();
            try {
                readRequest(connection);
            } finally {
                closed.countDown();
            }
        };
    }

    private static void tunnel(Socket client, int port, List<String> seen) throws IOException {
        seen.add(readRequest(client));
        if (!seen.getLast().contains("Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8)))) {
            write(
                    client,
                    "HTTP/1.1 407 Log in\r\nproxy-authenticate: Basic realm=\"x\"\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
            return;
        }
        write(client, "HTTP/1.1 200 OK\r\n\r\n");
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            Thread.startVirtualThread(
                    new FutureTask<>(() -> server.getInputStream().transferTo(client.getOutputStream())));
            client.getInputStream().transferTo(server.getOutputStream());
        }
    }
}
