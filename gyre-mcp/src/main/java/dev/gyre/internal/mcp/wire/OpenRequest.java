package dev.gyre.internal.mcp.wire;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request that waits for its result. News of it comes from the transport's threads and is handed to the waiting one,
 * so a slow conversation never holds up a server that others share.
 */
final class OpenRequest {
    private static final int MAX_QUEUED_PROGRESS = 64;

    private sealed interface News {}

    private record Progressed(String message) implements News {}

    private record Answered(JsonNode result) implements News {}

    private record Failed(RequestFailure failure) implements News {}

    private final Caller caller;
    private final BlockingQueue<News> news = new LinkedBlockingQueue<>();
    private volatile @Nullable Object id;

    OpenRequest(Caller caller) {
        this.caller = caller;
    }

    Caller caller() {
        return caller;
    }

    void sentAs(Object requestId) {
        id = requestId;
    }

    Optional<Object> id() {
        return Optional.ofNullable(id);
    }

    /** Starts the time limit afresh. A message that is not empty is shown, unless many are still waiting. */
    void progressed(String message) {
        if (news.size() < MAX_QUEUED_PROGRESS) {
            news.add(new Progressed(message));
        }
    }

    void answered(JsonNode result) {
        news.add(new Answered(result));
    }

    void failed(Throwable failure) {
        news.add(new Failed(Messages.failure(failure)));
    }

    /** Returns the result, or nothing once the server has been silent for that long and is not waiting for the user. */
    Optional<JsonNode> await(Duration silence, BooleanSupplier waitsForUser) throws InterruptedException {
        while (true) {
            switch (news.poll(TimeUnit.NANOSECONDS.convert(silence), TimeUnit.NANOSECONDS)) {
                case Answered(JsonNode result) -> {
                    return Optional.of(Messages.wellFormed(result));
                }
                case Failed(RequestFailure failure) -> throw failure;
                case Progressed(String message) -> {
                    if (!message.isEmpty()) {
                        caller.progress().accept(message);
                    }
                }
                case null -> {
                    if (!waitsForUser.getAsBoolean()) {
                        return Optional.empty();
                    }
                }
            }
        }
    }
}
