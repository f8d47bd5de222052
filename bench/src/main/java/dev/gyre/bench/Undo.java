package dev.gyre.bench;

import dev.gyre.testkit.Answer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;

/** Times the steps of the real command with checkpoints on and off, as the gaps between its requests. */
public final class Undo {
    private static final int STEPS = 30;
    private static final int FILES_A_FOLDER = 20;

    private Undo() {}

    public static void main(String[] args) throws Exception {
        for (int files : new int[] {20, 20_000}) {
            try (Scratch scratch = new Scratch()) {
                for (int i = 0; i < files; i++) {
                    int folder = i / FILES_A_FOLDER;
                    Path file = scratch.project.resolve("module" + folder / 30 + "/package" + folder + "/File" + i);
                    Files.createDirectories(file.getParent());
                    Files.writeString(file, ("Line of file " + i + "\n").repeat(100));
                }
                Files.writeString(scratch.project.resolve(".gitignore"), "target/\n*.log\n");
                compare(
                        scratch,
                        files,
                        "writing command",
                        step -> Answer.call("Bash", "command", "echo " + step + " >> out"));
                compare(
                        scratch,
                        files,
                        "writing command, again",
                        step -> Answer.call("Bash", "command", "echo " + step + " >> out"));
                compare(scratch, files, "reading command", step -> Answer.call("Bash", "command", "cat out"));
                compare(
                        scratch,
                        files,
                        "Write",
                        step -> Answer.call("Write", "file_path", "new" + System.nanoTime(), "content", "x" + step));
            }
        }
    }

    private static void compare(Scratch scratch, int files, String name, IntFunction<Answer> call) throws Exception {
        List<Double> off = steps(scratch, false, call);
        List<Double> on = steps(scratch, true, call);
        System.out.printf(
                "%,6d files, %-23s median step %6.1f ms off, %6.1f on; first step %4.0f off, %5.0f on%n",
                files, name + ":", Figures.median(off), Figures.median(on), off.getFirst(), on.getFirst());
    }

    private static List<Double> steps(Scratch scratch, boolean enabled, IntFunction<Answer> call) throws Exception {
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        scratch.model.replyWith(request -> {
            arrivals.add(System.nanoTime());
            return arrivals.size() > STEPS ? Answer.text("Done") : call.apply(arrivals.size());
        });
        String settings = "{\"checkpoints\":{\"enabled\":" + enabled + "}}";
        scratch.run("-p", "Work", "--settings", settings, "--allowedTools", "Bash", "Write");
        List<Double> gaps = new ArrayList<>();
        for (int i = 1; i < arrivals.size(); i++) {
            gaps.add((arrivals.get(i) - arrivals.get(i - 1)) / 1e6);
        }
        return gaps;
    }
}
