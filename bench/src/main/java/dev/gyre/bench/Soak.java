package dev.gyre.bench;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Keeps many conversations busy against a model that often fails, and checks that each turn ends with one result and
 * that nothing is left over. Arguments: the seconds (600) and the conversations (500).
 */
public final class Soak {
    private static final int TURNS_PER_CONVERSATION = 5;
    private static final int SLACK_MEGABYTES = 8;
    /** Pools of the JVM's own may keep a few threads and descriptors. */
    private static final int SLACK = 8;

    private final Map<Result.Reason, Integer> endings = new ConcurrentHashMap<>();
    private final AtomicInteger retries = new AtomicInteger();

    private record Footprint(long heapMegabytes, int threads, long descriptors, long children) {
        static Footprint now() throws IOException {
            System.gc();
            try (Stream<Path> descriptors = Files.list(Path.of("/dev/fd"))) {
                return new Footprint(
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
                        ManagementFactory.getThreadMXBean().getThreadCount(),
                        descriptors.count(),
                        ProcessHandle.current().descendants().count());
            }
        }

        boolean isNear(Footprint base) {
            return heapMegabytes <= base.heapMegabytes + SLACK_MEGABYTES
                    && threads <= base.threads + SLACK
                    && descriptors <= base.descriptors + SLACK
                    && children <= base.children;
        }
    }

    private Soak() {}

    public static void main(String[] args) throws Exception {
        new Soak().run(Duration.ofSeconds(2), 20);
        Footprint before = Footprint.now();
        Soak soak = new Soak();
        soak.run(
                Duration.ofSeconds(args.length > 0 ? Long.parseLong(args[0]) : 600),
                args.length > 1 ? Integer.parseInt(args[1]) : 500);
        for (int waited = 0; waited < 90 && !Footprint.now().isNear(before); waited++) {
            Thread.sleep(1000); // idle pool threads end after a minute
        }
        Footprint after = Footprint.now();
        System.out.printf(
                "Turns by ending: %s%nRetries: %s%nBefore: %s%nAfter:  %s%n",
                new TreeMap<>(soak.endings), soak.retries, before, after);
        System.exit(after.isNear(before) && !soak.endings.containsKey(Result.Reason.ENGINE_ERROR) ? 0 : 1);
    }

    private void run(Duration time, int conversations) throws Exception {
        try (Workshop workshop = new Workshop();
                ScriptedModel model = ScriptedModel.start().keepNoRequests().replyWith(Soak::answer)) {
            Map<String, String> environment = new HashMap<>(model.environment());
            environment.putAll(Map.of(
                    "PATH",
                    Bench.setting("PATH", ""),
                    "HOME",
                    workshop.newFolder().toString()));
            Instant end = Instant.now().plus(time);
            try (Gyre gyre = Gyre.builder().environment(environment).build();
                    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                Callable<Boolean> user = () -> converseUntil(end, gyre, workshop.newProject(3, 40));
                for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(conversations, user))) {
                    done.get();
                }
            }
        }
    }

    private boolean converseUntil(Instant end, Gyre gyre, Path project) {
        while (Instant.now().isBefore(end)) {
            try (QueryEngine engine = gyre.engine(project)
                    .allow("Bash", "Edit")
                    .partialMessages(true)
                    .settings("{\"idleTimeoutMs\":10000}")
                    .open()) {
                for (int turn = 0;
                        turn < TURNS_PER_CONVERSATION && Instant.now().isBefore(end);
                        turn++) {
                    play(engine);
                }
            }
        }
        return true;
    }

    private void play(QueryEngine engine) {
        List<Event> events = new ArrayList<>();
        for (Event event : engine.submitMessage("Go on.")) {
            events.add(event);
            retries.addAndGet(event instanceof Event.Retry ? 1 : 0);
            if (ThreadLocalRandom.current().nextInt(300) == 0 && !(event instanceof Result)) {
                engine.interrupt();
            }
        }
        if (events.stream().filter(Result.class::isInstance).count() != 1
                || !(events.getLast() instanceof Result result)) {
            throw new IllegalStateException("A turn did not end with exactly one result: " + events);
        }
        endings.merge(result.reason(), 1, Integer::sum);
    }

    private static Answer answer(Request request) {
        Answer work = Answer.of(
                Part.thinking("Next."),
                Part.call("Read", "file_path", "src/p0/C1.java"),
                Part.call("Grep", "pattern", "value2_7"));
        return switch (ThreadLocalRandom.current().nextInt(20)) {
            case 0 -> Answer.error(429, "rate_limit_error", "Slow down").header("retry-after", "1");
            case 1 -> Answer.error(529, "overloaded_error", "Overloaded");
            case 2 -> work.cutAfter(7);
            case 3 -> work.stallAfter(4);
            case 4 -> work.overloadAfter(9);
            case 5, 6 -> Answer.call("Bash", "command", "date >> log.txt; sleep 0.1");
            case 7, 8, 9, 10, 11 -> Answer.text("That is all.");
            default -> work;
        };
    }
}
