package dev.gyre.internal.mcp.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.process.ChildProcess;
import dev.gyre.internal.process.PipeThreads;
import dev.gyre.internal.process.Pump;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * Exchanges one message a line on the streams of a child. The SDK's own transport starts and owns the process: it would
 * leave that process's children running, and the process itself if the JVM dies.
 */
final class StdioTransport extends TreeTransport {
    private static final System.Logger LOG = System.getLogger(StdioTransport.class.getName());
    private static final int KEPT_ERROR_CHARS = 1_000;

    private final ChildProcess child;
    private ByteArrayOutputStream line = new ByteArrayOutputStream();
    private CompletableFuture<Void> lastWrite = CompletableFuture.completedFuture(null);
    private volatile String lastErrors = "";

    StdioTransport(ChildProcess child) {
        this.child = child;
    }

    @Override
    void open() {
        Pump output = Pump.start(child.stdout(), this::read);
        Pump errors = Pump.start(child.stderr(), this::keepErrors);
        Thread.startVirtualThread(() -> awaitExit(output, errors));
    }

    /** Writes are chained to keep their order, and made on another thread as a server may have stopped reading. */
    @Override
    synchronized Mono<Void> send(ObjectNode message) {
        lastWrite = lastWrite.thenRunAsync(() -> write(message), PipeThreads.EXECUTOR);
        return Mono.fromFuture(lastWrite, true);
    }

    private void write(ObjectNode message) {
        try {
            child.stdin().write(Json.bytes(message));
            child.stdin().write('\n');
            child.stdin().flush();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "A server has stopped reading. Its exit will say why.", e);
        }
    }

    private void read(byte[] bytes, int length) {
        int start = 0;
        for (int i = 0; i < length; i++) {
            if (bytes[i] == '\n') {
                line.write(bytes, start, i - start);
                start = i + 1;
                endLine();
            }
        }
        line.write(bytes, start, length - start);
        if (line.size() > Messages.MAX_BYTES) {
            line = new ByteArrayOutputStream();
            lost("It sent a message of over 64 MB.");
        }
    }

    private void endLine() {
        String text = Texts.ofFile(line.toByteArray());
        line = new ByteArrayOutputStream();
        try {
            received(Json.parse(text));
        } catch (JacksonException notJson) {
            LOG.log(Level.DEBUG, "A server wrote a line that is no message", notJson);
        }
    }

    private void keepErrors(byte[] bytes, int length) {
        lastErrors = Texts.tail(lastErrors + new String(bytes, 0, length, UTF_8), KEPT_ERROR_CHARS);
    }

    /** Watches the process and not its output, which a child of its own may hold open. */
    private void awaitExit(Pump output, Pump errors) {
        try {
            OptionalInt code = OptionalInt.empty();
            while (code.isEmpty()) {
                code = child.await(Duration.ofDays(1));
            }
            output.drain();
            errors.drain();
            lost("It exited with code " + code.getAsInt() + "."
                    + (lastErrors.isBlank() ? "" : " Its last error output: " + lastErrors.strip()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
