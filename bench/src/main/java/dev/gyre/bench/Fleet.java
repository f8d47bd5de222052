package dev.gyre.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.support.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import tools.jackson.databind.JsonNode;

/** Runs many conversations at once: in one JVM for each library, and as processes for Claude Code. */
public final class Fleet {
    static final int STEPS = 20;

    private static final int PROCESSES = 40;
    private static final String WALL = "Time per step, all conversations together, ms";
    private static final String MEMORY = "Memory per conversation, MB";

    private Fleet() {}

    public static void main(String[] args) throws Exception {
        int conversations = Integer.parseInt(Bench.setting("CONVERSATIONS", "1000"));
        Figures figures = new Figures();
        try (Workshop workshop = new Workshop()) {
            Path project = workshop.newProject(STEPS, 60);
            for (String contender :
                    args.length > 0 ? args : new String[] {Figures.GYRE, "langchain4j", "spring-ai", "claude"}) {
                figures.add(
                        contender,
                        contender.equals("claude")
                                ? processes(workshop, project)
                                : library(contender, workshop, project, conversations));
            }
        }
        figures.print();
    }

    private static Map<String, Double> library(String name, Workshop workshop, Path project, int conversations)
            throws IOException, InterruptedException {
        try (QuickModel model = reading(file -> new Says.Use(
                "readFile",
                Json.object().put("path", Workshop.source(project, file).toString())))) {
            List<String> command = new ArrayList<>(List.of(
                    System.getProperty("java.home") + "/bin/java",
                    "-Xmx1g",
                    "-cp",
                    System.getProperty("java.class.path")));
            Arrays.stream(Bench.setting("FLEET_JAVA_OPTS", "").split(" "))
                    .filter(option -> !option.isEmpty())
                    .forEach(command::add);
            command.addAll(List.of(
                    Conversations.class.getName(),
                    name,
                    model.url(),
                    project.toString(),
                    String.valueOf(conversations)));
            ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
            builder.environment().keySet().retainAll(Set.of("PATH"));
            builder.environment().put("HOME", workshop.newFolder().toString());
            Process process = builder.start();
            double megabytes = peakMegabytes(List.of(process));
            if (process.exitValue() != 0) {
                throw new IllegalStateException(name + " failed");
            }
            JsonNode report =
                    Json.parse(process.inputReader(UTF_8).lines().toList().getLast());
            double steps = (double) conversations * STEPS;
            Map<String, Double> figures = new HashMap<>(Map.of(
                    WALL,
                    report.path("wall").asDouble() / steps,
                    MEMORY,
                    megabytes / conversations,
                    "CPU per step, ms",
                    report.path("cpu").asDouble() / steps));
            figures.put(
                    "Opening a conversation, to its first request, ms",
                    report.path("open").asDouble());
            return figures;
        }
    }

    private static Map<String, Double> processes(Workshop workshop, Path project)
            throws IOException, InterruptedException {
        try (QuickModel model = reading(file -> Agent.CLAUDE.read(Workshop.source(project, file)))) {
            long start = System.nanoTime();
            List<Process> processes = new ArrayList<>();
            for (int i = 0; i < PROCESSES; i++) {
                Process process = Agent.CLAUDE.start(project, workshop.newFolder(), model.url(), Map.of(), List.of());
                Thread.startVirtualThread(
                        () -> process.inputReader(UTF_8).lines().forEach(line -> {}));
                processes.add(process);
            }
            double megabytes = peakMegabytes(processes);
            if (model.exchanges().size() != PROCESSES * (STEPS + 1)) {
                throw new IllegalStateException(
                        "Claude Code made " + model.exchanges().size() + " requests");
            }
            return Map.of(WALL, (System.nanoTime() - start) / 1e6 / (PROCESSES * STEPS), MEMORY, megabytes / PROCESSES);
        }
    }

    /** Has each conversation read the next file once the last one's content has come back, so no step can be skipped. */
    private static QuickModel reading(IntFunction<Says.Use> read) throws IOException {
        return new QuickModel(null, body -> {
            int done = 0;
            for (int at = 0; done < STEPS && (at = body.indexOf(Workshop.field(done, 59), at)) >= 0; ) {
                done++;
            }
            return done < STEPS ? Says.call(read.apply(done)) : Says.text("done");
        });
    }

    /** Waits for the processes to end, and returns the most memory that they had together. */
    private static double peakMegabytes(List<Process> processes) throws InterruptedException {
        double peak = 0;
        for (Process awaited : processes) {
            while (!awaited.waitFor(1, TimeUnit.SECONDS)) {
                peak = Math.max(
                        peak,
                        processes.stream()
                                .mapToDouble(process -> Memory.megabytesOf(process.toHandle()))
                                .sum());
            }
        }
        return peak;
    }
}
