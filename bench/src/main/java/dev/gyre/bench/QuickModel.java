package dev.gyre.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A Messages API that answers at once and parses nothing, so that what a benchmark times is the client. The test kit's
 * strict server would take more time over a long history than the engines do.
 */
final class QuickModel implements AutoCloseable {
    private static final int BACKLOG = 4096;

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", String.valueOf(BACKLOG));
    }

    private final HttpServer server;
    private final Function<String, Says> script;
    private final List<Exchange> exchanges = Collections.synchronizedList(new ArrayList<>());

    /** When a request had arrived whole, and when its answer was about to be sent, by {@link System#nanoTime}. */
    record Exchange(long arrived, long answered) {}

    /** The script gets the body of each request that offers tools. With {@code tls}, the server speaks HTTPS. */
    QuickModel(@Nullable SSLContext tls, Function<String, Says> script) throws IOException {
        this.script = script;
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        if (tls == null) {
            server = HttpServer.create(address, BACKLOG);
        } else {
            HttpsServer secure = HttpsServer.create(address, BACKLOG);
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
            server = secure;
        }
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", this::serve);
        server.start();
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    List<Exchange> exchanges() {
        return List.copyOf(exchanges);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] bytes = exchange.getRequestBody().readAllBytes();
            long arrived = System.nanoTime();
            if (!exchange.getRequestURI().getPath().endsWith("/messages")) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            String body = new String(bytes, StandardCharsets.ISO_8859_1);
            boolean isStep = body.contains("input_schema");
            Says says = isStep ? script.apply(body) : Says.text("ok");
            boolean streams = body.contains("\"stream\":true") || body.contains("\"stream\" : true");
            byte[] answer =
                    (streams ? says.asEvents(bytes.length / 4) : says.asMessage(bytes.length / 4)).getBytes(UTF_8);
            exchange.getResponseHeaders().set("content-type", streams ? "text/event-stream" : "application/json");
            if (isStep) {
                exchanges.add(new Exchange(arrived, System.nanoTime()));
            }
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
        }
    }
}
