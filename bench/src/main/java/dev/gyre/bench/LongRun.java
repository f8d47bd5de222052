package dev.gyre.bench;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.support.Names;
import dev.gyre.testkit.ScriptedModel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Runs one long turn in a JVM with a 128 MB heap, apart from the model server, and reports each tenth of it. */
public final class LongRun {
    private LongRun() {}

    /** Takes the number of steps (5,000) and the kind of task (building). */
    public static void main(String[] arguments) throws Exception {
        String steps = arguments.length > 0 ? arguments[0] : "5000";
        Task task = arguments.length > 1 ? Names.parse(Task.class, arguments[1], "task") : Task.BUILDING;
        int status;
        try (Workshop workshop = new Workshop();
                ScriptedModel model = task.model(Integer.parseInt(steps)).keepNoRequests()) {
            Path scratch = workshop.newFolder();
            Task.createProject(scratch.resolve("project"));
            ProcessBuilder agent = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx128m",
                    "-XX:+UseSerialGC",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Measured.class.getName(),
                    scratch.toString(),
                    steps);
            agent.environment().clear();
            agent.environment().putAll(environment(model));
            status = agent.inheritIO().start().waitFor();
        }
        System.exit(status);
    }

    static Map<String, String> environment(ScriptedModel model) {
        Map<String, String> environment = new HashMap<>(model.environment());
        environment.put("PATH", Bench.setting("PATH", ""));
        return environment;
    }

    /** The measured process. Its CPU time leaves out the model server and the commands that it runs. */
    public static final class Measured {
        private Measured() {}

        public static void main(String[] arguments) {
            int tenth = Math.max(1, Integer.parseInt(arguments[1]) / 10);
            Map<String, Integer> rewrites = new TreeMap<>();
            System.out.printf("%6s %12s %9s %11s%n", "steps", "CPU ms/step", "heap, MB", "context, k");
            try (Gyre gyre = Task.gyre(System.getenv(), Path.of(arguments[0], "home"));
                    QueryEngine engine =
                            Task.engine(gyre, Path.of(arguments[0], "project")).open()) {
                int steps = 0;
                Duration before = cpu();
                for (Event event : engine.submitMessage("Do the task.")) {
                    if (event instanceof Event.Compacted compacted) {
                        rewrites.merge(compacted.layer(), 1, Integer::sum);
                    } else if (event instanceof Result result && result.isError()) {
                        throw new IllegalStateException("The turn failed: " + result);
                    } else if (event instanceof Event.ToolResult result
                            && result.result().isError()) {
                        throw new IllegalStateException(
                                "A call failed: " + result.result().text());
                    } else if (event instanceof Event.ToolResult && ++steps % tenth == 0) {
                        double millis = cpu().minus(before).toNanos() / 1e6 / tenth;
                        System.gc();
                        long heap = Runtime.getRuntime().totalMemory()
                                - Runtime.getRuntime().freeMemory();
                        System.out.printf(
                                "%6d %12.2f %9.1f %11d%n",
                                steps,
                                millis,
                                heap / 1048576.0,
                                engine.contextUsage().tokens() / 1000);
                        before = cpu();
                    }
                }
            }
            System.out.println("Rewrites: " + rewrites);
        }

        private static Duration cpu() {
            return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        }
    }
}
