package dev.gyre.cli.host;

import static java.util.Objects.requireNonNull;

import dev.gyre.QueryEngine;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.Lifetime;
import dev.gyre.cli.wire.JsonLineWriter;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The engine behind a host, opened on first need. A failure to open it ends the process. Thread-safe. */
final class HostSession implements AutoCloseable {
    private final HostOptions options;
    private final JsonLineWriter out;
    private final Lifetime lifetime;
    private volatile @Nullable QueryEngine engine;
    private volatile @Nullable Turns turns;
    private volatile @Nullable RuntimeException failure;
    private boolean initialized;

    HostSession(HostOptions options, JsonLineWriter out, Invocation invocation) {
        this.options = options;
        this.out = out;
        this.lifetime =
                new Lifetime(invocation, this, () -> Optional.ofNullable(engine).ifPresent(QueryEngine::interrupt));
    }

    /**
     * Opens the engine with the options of an {@code initialize} request. A host may repeat the request, but it must not
     * believe that options, such as a hook that guards, apply to an engine that another message has opened.
     */
    synchronized QueryEngine initialize(JsonNode request) {
        if (engine != null && !initialized && request.size() > 1) {
            throw new GyreException("The options of initialize were not applied: it must be the first message.");
        }
        initialized = true;
        return open(request);
    }

    private synchronized QueryEngine open(JsonNode initialize) {
        requireUsable();
        if (engine == null) {
            try {
                QueryEngine opened = options.open(initialize);
                turns = new Turns(
                        opened,
                        out,
                        lifetime,
                        initialize.path("forwardSubagentText").asBoolean(false));
                engine = opened;
            } catch (RuntimeException e) {
                failure = e;
                throw e;
            }
        }
        return engine;
    }

    QueryEngine engine() {
        return open(Json.object());
    }

    Turns turns() {
        engine();
        return requireNonNull(turns);
    }

    void requireUsable() {
        if (failure != null) {
            throw failure;
        }
    }

    /** Waits for the turns that were asked for, and returns the exit code. */
    int awaitEnd() {
        requireUsable();
        return turns == null || turns.awaitAll() ? Invocation.SUCCESS : Invocation.FAILURE;
    }

    @Override
    public void close() {
        Optional.ofNullable(engine).ifPresent(QueryEngine::close);
    }
}
