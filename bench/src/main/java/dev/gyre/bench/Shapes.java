package dev.gyre.bench;

import dev.gyre.Gyre;
import dev.gyre.event.Result;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Compares the billed input of tasks with layers 1-3 on and off: at their end, and at the worst point to stop. */
public final class Shapes {
    private static final String OFF =
            "{\"compaction\":{\"fold\":false,\"dedupe\":false,\"spill\":false,\"micro\":false,\"collapse\":false}}";
    private static final String STAKE = "{\"compaction\":{\"stake\":0.25}}";

    private Shapes() {}

    public static void main(String[] arguments) throws IOException {
        System.out.printf(
                "%-10s %5s %-11s %9s %9s %7s %7s%n", "task", "steps", "settings", "off, k", "on, k", "at end", "worst");
        try (Workshop workshop = new Workshop()) {
            Path scratch = workshop.newFolder();
            compare(scratch, Task.BUILDING, 6);
            compare(scratch, Task.BUILDING, 150);
            compare(scratch, Task.EXPLORING, 150);
        }
    }

    private static void compare(Path scratch, Task task, int steps) throws IOException {
        double[] off = runningBill(scratch, task, steps, OFF);
        for (String settings : new String[] {"{}", STAKE}) {
            double[] on = runningBill(scratch, task, steps, settings);
            double worst = 0;
            for (int request = 0; request <= steps; request++) {
                worst = Math.max(worst, on[request] / off[request]);
            }
            System.out.printf(
                    "%-10s %5d %-11s %9.1f %9.1f %7.3f %7.3f%n",
                    task,
                    steps,
                    settings.equals(STAKE) ? "stake 0.25" : "default",
                    off[steps] / 1000,
                    on[steps] / 1000,
                    on[steps] / off[steps],
                    worst);
        }
    }

    /** Returns the input billed up to each request, in tokens at the plain input price. */
    private static double[] runningBill(Path scratch, Task task, int steps, String settings) throws IOException {
        Path project = Task.createProject(scratch.resolve("project"));
        try (ScriptedModel model = task.model(steps);
                Gyre gyre = Task.gyre(LongRun.environment(model), Files.createTempDirectory(scratch, "home"))) {
            Result result = Task.engine(gyre, project).settings(settings).ask("Do the task.");
            if (result.isError() || model.requestCount() != steps + 1) {
                throw new IllegalStateException("The task went off its script: " + result);
            }
            double[] bill = model.requests().stream()
                    .mapToDouble(request -> request.tokens().billed())
                    .toArray();
            Arrays.parallelPrefix(bill, Double::sum);
            return bill;
        }
    }
}
