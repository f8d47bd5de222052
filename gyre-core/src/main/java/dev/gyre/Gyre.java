package dev.gyre;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.engine.Engine;
import dev.gyre.internal.engine.Options;
import dev.gyre.internal.engine.Shared;
import dev.gyre.internal.model.Models;
import dev.gyre.internal.support.Slf4jNotice;
import dev.gyre.session.FileSessionStore;
import dev.gyre.session.SessionStore;
import dev.gyre.transcript.Sessions;
import dev.gyre.workspace.Workspace;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What conversations share: connections, the model catalogue and the session store. Thread-safe; make one for an
 * application.
 *
 * {@snippet :
 * try (Gyre gyre = Gyre.create();
 *      QueryEngine engine = gyre.engine(repo).allow("Edit", "Bash(mvn *)").open()) {
 *     System.out.println(engine.submitMessage("Fix the failing test").result().text());
 * }
 * }
 */
public final class Gyre implements AutoCloseable {
    private final Shared shared;
    private final Map<String, String> environment;
    private final Set<QueryEngine> engines = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    private Gyre(Shared shared, Map<String, String> environment) {
        Slf4jNotice.silence();
        this.shared = shared;
        this.environment = environment;
    }

    /** Uses this process's environment, and stores sessions under {@code GYRE_HOME} or {@code ~/.gyre}. */
    public static Gyre create() {
        return builder().build();
    }

    /** Starts to describe a {@code Gyre} with another environment, home folder or store. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the version of this library. */
    public static String version() {
        return requireNonNullElse(Gyre.class.getPackage().getImplementationVersion(), "0.0.0");
    }

    /** Starts to describe a conversation that works in a folder. */
    public EngineBuilder engine(Path folder) {
        return new EngineBuilder(this, new Options(requireNonNull(folder, "folder"), environment));
    }

    /** Loads what the first request will need. A short-lived program gains by calling this on another thread early on. */
    public void warmUp() {
        shared.models().warmUp(new Workspace(home(), environment, home(), Clock.systemUTC()));
    }

    /** Returns the store that holds the sessions. {@link #sessions} reads them in a form for people. */
    public SessionStore store() {
        return shared.store();
    }

    /** Lists, exports and tidies the stored sessions. */
    public Sessions sessions() {
        return new Sessions(store());
    }

    /** Returns the folder in which Gyre keeps its own data. */
    public Path home() {
        return shared.gyreHome();
    }

    /** Closes the engines that are still open, and the connections. */
    @Override
    public void close() {
        closed = true;
        try (Models models = shared.models()) {
            for (QueryEngine engine : engines) {
                try {
                    engine.close();
                } catch (RuntimeException failure) {
                    System.getLogger(Gyre.class.getName())
                            .log(
                                    System.Logger.Level.WARNING,
                                    "An engine failed to close; the others are closed regardless",
                                    failure);
                }
            }
        }
    }

    QueryEngine open(Options options) {
        requireOpen();
        Engine engine = new Engine(shared, options);
        if (options.cancelSignal != null) {
            WeakReference<Engine> unlessCollected = new WeakReference<>(engine); // one signal may outlive many engines
            options.cancelSignal.whenComplete((value, failure) ->
                    Optional.ofNullable(unlessCollected.get()).ifPresent(Engine::cancel));
        }
        QueryEngine opened = new QueryEngine(engine, engines::remove);
        engines.add(opened);
        if (closed) { // by another thread, which may not have seen this engine
            opened.close();
            requireOpen();
        }
        return opened;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("This Gyre is closed.");
        }
    }

    /** Describes a {@link Gyre}. For one thread. */
    public static final class Builder {
        private Map<String, String> environment = System.getenv();
        private @Nullable Path home;
        private @Nullable SessionStore store;

        private Builder() {}

        /** Replaces the environment that engines start from: model keys, {@code HOME}, and what commands see. */
        public Builder environment(Map<String, String> variables) {
            environment = Map.copyOf(variables);
            return this;
        }

        /** Sets the folder in which Gyre keeps its own data. */
        public Builder home(Path folder) {
            home = folder;
            return this;
        }

        /** Keeps sessions in this store, rather than as files. The caller closes it. */
        public Builder store(SessionStore sessions) {
            store = sessions;
            return this;
        }

        /** Makes the {@code Gyre}, which the caller must close. */
        public Gyre build() {
            Path gyreHome = (home != null ? home : defaultHome()).toAbsolutePath();
            SessionStore sessions = store != null ? store : new FileSessionStore(gyreHome);
            return new Gyre(Shared.create(sessions, gyreHome), environment);
        }

        private Path defaultHome() {
            String named = environment.getOrDefault("GYRE_HOME", "");
            return named.isEmpty() ? Workspace.homeIn(environment).resolve(".gyre") : Path.of(named);
        }
    }
}
