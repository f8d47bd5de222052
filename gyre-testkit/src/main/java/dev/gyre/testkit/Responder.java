package dev.gyre.testkit;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** Writes one HTTP response, with the waits and mishaps that its answer asks for. */
record Responder(HttpExchange http, Dialect dialect) {
    private static final int BUFFER_BYTES = 16 * 1024;

    void send(Answer answer, Dialect.Exchange exchange, boolean streaming) throws IOException, InterruptedException {
        if (answer.failure() != null) {
            fail(answer);
            return;
        }
        exchange.accept(answer);
        answer.headers().forEach(http.getResponseHeaders()::set);
        if (streaming) {
            stream(answer, exchange.stream(answer));
            return;
        }
        for (Part part : answer.parts()) {
            if (part instanceof Part.Wait wait) {
                hold(wait);
            }
        }
        switch (answer.mishap()) {
            case NONE -> json(200, exchange.whole(answer));
            case OVERLOAD -> fail(Answer.error(529, "overloaded_error", "Overloaded"));
            case STALL -> stall();
            case CUT, END -> throw cut();
        }
    }

    void fail(Answer error) throws IOException {
        Answer.Failure failure = requireNonNull(error.failure());
        error.headers().forEach(http.getResponseHeaders()::set);
        json(failure.status(), dialect.errorBody(failure));
    }

    void json(int status, JsonNode body) throws IOException {
        byte[] bytes = Wire.MAPPER.writeValueAsBytes(body);
        begin(status, "application/json", bytes.length);
        http.getResponseBody().write(bytes);
        http.close();
    }

    private void stream(Answer answer, List<Frame> frames) throws IOException, InterruptedException {
        begin(200, dialect.streamType(), 0);
        OutputStream out = new BufferedOutputStream(http.getResponseBody(), BUFFER_BYTES);
        int sent = 0;
        for (int i = 0; i < frames.size() && sent < answer.eventsBeforeMishap(); i++) {
            switch (frames.get(i)) {
                case Frame.Event event -> {
                    out.write(dialect.encode(event));
                    sent++;
                }
                case Frame.Hold hold -> {
                    out.flush();
                    hold(hold.until());
                }
            }
        }
        out.flush();
        switch (answer.mishap()) {
            case OVERLOAD -> out.write(dialect.encode(dialect.overload()));
            case STALL -> stall();
            case CUT -> throw cut();
            case NONE, END -> {}
        }
        out.close();
    }

    private void begin(int status, String contentType, long length) throws IOException {
        http.getResponseHeaders().putIfAbsent("Content-type", List.of(contentType));
        http.getResponseHeaders().putIfAbsent("Request-id", List.of(Wire.newId("req_")));
        http.sendResponseHeaders(status, length);
    }

    private static void hold(Part.Wait wait) throws InterruptedException {
        wait.latch().await(wait.limit().toNanos(), TimeUnit.NANOSECONDS);
    }

    private static void stall() throws InterruptedException {
        new CountDownLatch(1).await();
    }

    /** The JDK's server drops the connection of a handler that throws. */
    private static IOException cut() {
        return new IOException("The script cuts this connection");
    }
}
