package dev.gyre.temporal;

import dev.gyre.EngineBuilder;
import dev.gyre.Gyre;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.worker.StepRunner;
import dev.gyre.internal.worker.Volume;
import dev.gyre.internal.worker.WorkerSetup;
import dev.gyre.internal.workflow.Dispatcher;
import dev.gyre.internal.workflow.Steps;
import dev.gyre.session.SessionStore;
import io.temporal.client.WorkflowClient;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;

/**
 * Runs the steps of conversations that a {@link Cluster} submits. Its operator sets where they may work and what they may
 * do; a client can only narrow that.
 *
 * {@snippet :
 * ClusterWorker worker = ClusterWorker.builder(temporal, store, Path.of("/srv/projects"))
 *         .engines((gyre, folder) -> gyre.engine(folder).allow("Edit", "Bash(mvn *)"))
 *         .start();
 * }
 */
public final class ClusterWorker implements AutoCloseable {
    private static final int MAX_STEPS_PER_QUEUE = 1000;
    /** An interrupt reaches a step in the answer to a heartbeat. */
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);

    private static final long SHUTDOWN_SECONDS = 10;

    private final WorkerFactory factory;
    private final StepRunner steps;
    private final List<Worker> shared = new ArrayList<>();
    private final Duration drainTime;

    private ClusterWorker(Builder options) {
        WorkerSetup setup =
                new WorkerSetup(options.store, Volume.at(options.root), Ids.next(), options.engines, options.approvals);
        this.drainTime = options.drainTime;
        this.steps = new StepRunner(setup, options.gyre);
        this.factory = WorkerFactory.newInstance(
                options.temporal,
                WorkerFactoryOptions.newBuilder()
                        .setUsingVirtualWorkflowThreads(true)
                        .build());
        try {
            shared.add(poll(options.queue));
            shared.getFirst().registerWorkflowImplementationTypes(Dispatcher.class);
            shared.add(poll(Steps.queueOf(options.queue, setup.volume().id())));
            poll(Steps.queueOf(options.queue, setup.worker()));
            factory.start();
        } catch (RuntimeException failure) {
            factory.shutdownNow();
            steps.close();
            throw TemporalErrors.explain(failure);
        }
    }

    /**
     * Starts to describe a worker. The caller closes the client and the store, after the worker.
     *
     * @param store the one that the clients and the other workers use; it must be able to take a session over
     * @param root the folder within which conversations work
     */
    public static Builder builder(WorkflowClient temporal, SessionStore store, Path root) {
        return new Builder(temporal, store, root);
    }

    /** Drains: takes no more steps, lets the running ones finish, and leaves their conversations to other workers. */
    @Override
    public void close() {
        try (steps) {
            shared.forEach(Worker::suspendPolling); // its own queue still answers, so that conversations move at once
            steps.drain(drainTime);
            factory.shutdown();
            factory.awaitTermination(SHUTDOWN_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            factory.shutdownNow();
        }
    }

    private Worker poll(String queue) {
        Worker worker = factory.newWorker(
                queue,
                WorkerOptions.newBuilder()
                        .setUsingVirtualThreads(true)
                        .setMaxConcurrentActivityExecutionSize(MAX_STEPS_PER_QUEUE)
                        .setMaxHeartbeatThrottleInterval(HEARTBEAT_INTERVAL)
                        .setDefaultDeadlockDetectionTimeout(
                                Duration.ofSeconds(8).toMillis()) // a cold JVM loads classes there
                        .build());
        worker.registerActivitiesImplementations(steps);
        return worker;
    }

    /** Describes a worker. For one thread. */
    public static final class Builder {
        private final WorkflowClient temporal;
        private final SessionStore store;
        private final Path root;
        private Gyre.Builder gyre = Gyre.builder();
        private BiFunction<Gyre, Path, EngineBuilder> engines = Gyre::engine;
        private String queue = Cluster.DEFAULT_QUEUE;
        private Duration drainTime = Duration.ofSeconds(20);
        private boolean approvals;

        private Builder(WorkflowClient temporal, SessionStore store, Path root) {
            this.temporal = temporal;
            this.store = store;
            this.root = root;
        }

        /** Sets the environment and the home of the worker's {@link Gyre}. Its store is replaced. */
        public Builder gyre(Gyre.Builder builder) {
            gyre = builder;
            return this;
        }

        /** Sets the options of the engine for a project: tools, extensions, and the widest permissions. */
        public Builder engines(BiFunction<Gyre, Path, EngineBuilder> forFolder) {
            engines = forFolder;
            return this;
        }

        /** Lets clients approve the calls that the rules ask about, which are otherwise denied. Deny rules still hold. */
        public Builder approvals(boolean on) {
            approvals = on;
            return this;
        }

        /** Sets the task queue; {@code gyre} by default. All workers of one queue should have the same options. */
        public Builder queue(String name) {
            queue = name;
            return this;
        }

        /** Sets how long {@link ClusterWorker#close} lets running steps finish; 20 seconds by default. */
        public Builder drainTime(Duration limit) {
            drainTime = limit;
            return this;
        }

        /**
         * Starts to take work.
         *
         * @throws GyreException if the root cannot be used or Temporal cannot be reached
         */
        public ClusterWorker start() {
            return new ClusterWorker(this);
        }
    }
}
