package dev.gyre.temporal;

import dev.gyre.internal.cluster.TurnOptions;
import dev.gyre.internal.store.StoreRules;
import dev.gyre.internal.support.Ids;
import dev.gyre.permission.PermissionMode;
import dev.gyre.session.SessionStore;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Submits conversations to a fleet of {@link ClusterWorker}s. It needs neither the files nor a model key. Immutable and
 * thread-safe. The caller sets up TLS and credentials on the client and the store, and closes both.
 *
 * {@snippet :
 * ClusterEngine engine = new Cluster(temporal, store).engine().folder("shop").open();
 * for (Event event : engine.submitMessage("Fix the failing test")) { show(event); }
 * }
 */
public final class Cluster {
    /** The task queue of clients and workers that name none. */
    public static final String DEFAULT_QUEUE = "gyre";

    private final WorkflowClient temporal;
    private final SessionStore store;
    private final String queue;

    /** Uses the task queue {@code gyre}. The store is the one that the workers use. */
    public Cluster(WorkflowClient temporal, SessionStore store) {
        this(temporal, store, DEFAULT_QUEUE);
    }

    public Cluster(WorkflowClient temporal, SessionStore store, String queue) {
        this.temporal = temporal;
        this.store = store;
        this.queue = queue;
    }

    /** Starts to describe a conversation. */
    public EngineOptions engine() {
        return new EngineOptions();
    }

    /** Describes a conversation. Nothing here can allow what the workers' operator has not. For one thread. */
    public final class EngineOptions {
        private final List<String> deny = new ArrayList<>();
        private final List<String> ask = new ArrayList<>();
        private @Nullable String sessionId;
        private @Nullable String folder;
        private @Nullable String model;
        private @Nullable PermissionMode mode;
        private @Nullable ObjectNode schema;
        private int maxTurns = Integer.MAX_VALUE;
        private Duration patience = Duration.ofMinutes(2);
        private boolean mustExist;

        private EngineOptions() {}

        /** Names the project, relative to the workers' root. By default it is the conversation's own, or else the root. */
        public EngineOptions folder(String relativePath) {
            folder = relativePath;
            return this;
        }

        /** Names the conversation, whether it exists or not, so that a retry of its first request finds it. */
        public EngineOptions sessionId(String id) {
            sessionId = StoreRules.name(id);
            mustExist = false;
            return this;
        }

        /** Takes up a stored conversation. */
        public EngineOptions resume(String id) {
            sessionId(id);
            mustExist = true;
            return this;
        }

        public EngineOptions model(String name) {
            model = name;
            return this;
        }

        /** Limits the model's replies in one turn. The worker's own limit holds too. */
        public EngineOptions maxTurns(int replies) {
            if (replies < 1) {
                throw new IllegalArgumentException("maxTurns must be at least 1, not " + replies);
            }
            maxTurns = replies;
            return this;
        }

        /** Makes every turn end with an answer that fits a JSON Schema. */
        public EngineOptions outputSchema(ObjectNode jsonSchema) {
            schema = jsonSchema.deepCopy();
            return this;
        }

        public EngineOptions deny(String... rules) {
            deny.addAll(List.of(rules));
            return this;
        }

        /** Adds rules for calls that wait for an approval, or are denied if the worker takes no approvals. */
        public EngineOptions askAbout(String... rules) {
            ask.addAll(List.of(rules));
            return this;
        }

        /** Sets a mode within the worker's. With any other, the turn fails. */
        public EngineOptions permissionMode(PermissionMode narrower) {
            mode = narrower;
            return this;
        }

        /** Sets how long a turn waits for a worker that has its files; two minutes by default, which covers a restart. */
        public EngineOptions patience(Duration limit) {
            if (limit.toSeconds() < 1) {
                throw new IllegalArgumentException("The patience must be at least a second, not " + limit);
            }
            patience = limit;
            return this;
        }

        /**
         * Opens the engine.
         *
         * @throws GyreException if the conversation to resume is not stored
         */
        public ClusterEngine open() {
            String id = sessionId == null ? Ids.next() : sessionId;
            if (mustExist && store.find(id).isEmpty()) {
                throw StoreRules.missing(id);
            }
            return new ClusterEngine(
                    new ConversationClient(temporal, store, queue, id, patience),
                    new TurnOptions(folder, model, maxTurns, mode, List.copyOf(deny), List.copyOf(ask), schema));
        }
    }
}
