package dev.gyre.bench.cluster;

import com.zaxxer.hikari.HikariDataSource;
import dev.gyre.Gyre;
import dev.gyre.event.Result;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.postgres.PostgresSessionStore;
import dev.gyre.session.SessionStore;
import dev.gyre.temporal.Cluster;
import dev.gyre.temporal.ClusterWorker;
import dev.gyre.temporal.TemporalConnection;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * Runs the same turn of twenty steps on a local engine with files, on one with PostgreSQL, and on a cluster. Each step
 * is a reply of a scripted model that takes no time, and a Read. Client, worker and model share this JVM.
 */
public final class StepOverhead {
    private static final int STEPS = 20;
    private static final int WARM_UP_TURNS = 20;
    private static final int TURNS = 15;

    private StepOverhead() {}

    public static void main(String[] args) throws Exception {
        int conversations = args.length > 2 ? Integer.parseInt(args[2]) : 50;
        Path scratch = Files.createTempDirectory("gyre-bench").toRealPath();
        Path project = Files.createDirectory(scratch.resolve("project"));
        Files.writeString(project.resolve("a.txt"), "A line of a small file.\n".repeat(STEPS));
        try (ScriptedModel model = ScriptedModel.start().keepNoRequests();
                HikariDataSource pool = new HikariDataSource();
                TemporalConnection temporal = TemporalConnection.to(args[0]).open()) {
            model.replyWith(request -> request.results().size() == STEPS - 1
                    ? Answer.text("done")
                    : Answer.call(
                            "Read",
                            "file_path",
                            "a.txt",
                            "offset",
                            request.results().size() + 1,
                            "limit",
                            1));
            Map<String, String> environment = new HashMap<>(model.environment());
            environment.put("HOME", scratch.toString());
            pool.setJdbcUrl(args[1]);
            SessionStore store = new PostgresSessionStore(pool);
            String queue = "bench-" + UUID.randomUUID();
            Cluster cluster = new Cluster(temporal.client(), store, queue);
            try (Gyre files = Gyre.builder().environment(environment).build();
                    Gyre shared =
                            Gyre.builder().environment(environment).store(store).build();
                    ClusterWorker worker = ClusterWorker.builder(temporal.client(), store, project)
                            .queue(queue)
                            .gyre(Gyre.builder().environment(environment))
                            .start()) {
                measure(
                        "Local, files",
                        conversations,
                        () -> files.engine(project).ask("Read"));
                measure(
                        "Local, PostgreSQL",
                        conversations,
                        () -> shared.engine(project).ask("Read"));
                measure(
                        "Cluster",
                        conversations,
                        () -> cluster.engine().open().submitMessage("Read").result());
            }
        } finally {
            PrivateFiles.deleteTree(scratch);
        }
    }

    private static void measure(String name, int conversations, Supplier<Result> turn) throws Exception {
        together(WARM_UP_TURNS, turn);
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < TURNS; i++) {
            millis.add(together(1, turn) * 1000 / STEPS);
        }
        Duration before = cpuTime();
        double seconds = together(conversations, turn);
        int steps = conversations * STEPS;
        System.out.printf(
                "%-18s alone: %5.1f ms a step (median). %d at once: %4.0f steps/s, %4.1f ms of this JVM's CPU a step.%n",
                name,
                millis.stream().sorted().toList().get(TURNS / 2),
                conversations,
                steps / seconds,
                cpuTime().minus(before).toMillis() / (double) steps);
    }

    /** Returns the seconds that so many turns take side by side. */
    private static double together(int turns, Supplier<Result> turn) throws Exception {
        long start = System.nanoTime();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Result>> results = new ArrayList<>();
            for (int i = 0; i < turns; i++) {
                results.add(threads.submit(turn::get));
            }
            for (Future<Result> result : results) {
                if (result.get().isError() || result.get().steps() != STEPS) {
                    throw new AssertionError(result.get());
                }
            }
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
