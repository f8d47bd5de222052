package dev.gyre.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A loopback server that hands each connection to a test, for what no well-behaved server would send. */
final class RawServer implements AutoCloseable {
    interface Handler {
        void handle(Socket connection) throws Exception;
    }

    final AtomicInteger connections = new AtomicInteger();

    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    RawServer(Handler handler) throws IOException {
        this(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()), handler);
    }

    RawServer(ServerSocket listener, Handler handler) {
        this.listener = listener;
        var unused = threads.submit(() -> {
            while (true) {
                Socket connection = listener.accept();
                connections.incrementAndGet();
                var unusedToo = threads.submit(() -> {
                    try (connection) {
                        handler.handle(connection);
                        return null;
                    }
                });
            }
        });
    }

    /** Answers each request with the same body, on a connection that stays open. */
    static Handler answering(int status, String type, String body) {
        return connection -> {
            while (!readRequest(connection).isEmpty()) {
                write(
                        connection,
                        "HTTP/1.1 " + status + " X\r\ncontent-type: " + type + "\r\ncontent-length: "
                                + body.getBytes(UTF_8).length + "\r\n\r\n" + body);
            }
        };
    }

    /** Returns a stream of events, given in JSON with single quotes. */
    static String events(String... data) {
        return Stream.of(data)
                .map(json -> "data: " + json.replace('\'', '"') + "\n\n")
                .collect(joining());
    }

    /** Reads a whole request and returns its head, which is empty if the client has closed the connection. */
    static String readRequest(Socket connection) throws IOException {
        InputStream in = connection.getInputStream();
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            if (next < 0) {
                return "";
            }
            head.append((char) next);
        }
        Matcher length = Pattern.compile("(?i)content-length: (\\d+)").matcher(head);
        in.skipNBytes(length.find() ? Long.parseLong(length.group(1)) : 0);
        return head.toString();
    }

    static void write(Socket connection, String text) throws IOException {
        connection.getOutputStream().write(text.getBytes(UTF_8));
    }

    int port() {
        return listener.getLocalPort();
    }

    String url() {
        return "http://127.0.0.1:" + port();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
