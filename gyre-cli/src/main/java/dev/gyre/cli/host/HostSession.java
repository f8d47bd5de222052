package dev.gyre.cli.host;

import static java.util.Objects.requireNonNull;

import dev.gyre.QueryEngine;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.Lifetime;
import dev.gyre.cli.wire.JsonLineWriter;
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

    HostSession(HostOptions options, JsonLineWriter out, Invocation invocation) {
        this.options = options;
        this.out = out;
        this.lifetime =
                new Lifetime(invocation, this, () -> Optional.ofNullable(engine).ifPresent(QueryEngine::interrupt));
    }

    /** Opens the engine with the options of an {@code initialize} request, unless it is open. */
    synchronized QueryEngine open(JsonNode initialize) {
        requireUsable();
        if (engine == null) {
            try {
                QueryEngine opened = options.open(initialize);
                turns = new Turns(opened, out, lifetime);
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
