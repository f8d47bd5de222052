package dev.gyre.bench;

import static dev.gyre.bench.Figures.median;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.ScriptedModel;
import dev.gyre.testkit.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Times a warm Grep beside ripgrep on a generated tree, taking turns. Gyre's time is a whole turn against a scripted
 * model; ripgrep's is its process. Both must find the same files.
 */
public final class GrepBench {
    private static final int FILES = 50_000;
    private static final int WARM_UPS = 3;
    private static final List<String> PATTERNS = List.of(
            "retryBudget",
            "(?i)RETRYBUDGET",
            "class\\s+\\w+Gateway",
            "retryBudget|FIXME|deadlock",
            "\\d{3}-\\d{4}",
            "[A-Z]{5}\\d");
    private static final List<String> RARE_LINES = List.of(
            "int retryBudget = 3;", "final class PaymentGateway {", "// FIXME: call 555-0100", "code = ERROR7;");
    private static final String[] WORDS =
            ("request response buffer index value result context handler stream reader count name path state event"
                            + " message session model token limit")
                    .split(" ");

    private GrepBench() {}

    /** Takes the number of timed runs (9). */
    public static void main(String[] arguments) throws Exception {
        try (Workshop workshop = new Workshop()) {
            measure(
                    workshop.newFolder(),
                    workshop.newFolder(),
                    arguments.length > 0 ? Integer.parseInt(arguments[0]) : 9);
        }
    }

    private static void measure(Path tree, Path home, int runs) throws Exception {
        System.out.printf(
                "%,d files, %d MB, %d cores, median of %d runs%n%n",
                FILES, generate(tree) >> 20, Runtime.getRuntime().availableProcessors(), runs);
        System.out.println("| Pattern | Files found | Gyre, ms | ripgrep, ms | Ratio |\n|---|---|---|---|---|");
        try (ScriptedModel model = ScriptedModel.start()) {
            Map<String, String> environment = new HashMap<>(model.environment());
            environment.put("HOME", home.toString());
            try (Gyre gyre = Gyre.builder().environment(environment).build()) {
                for (String pattern : PATTERNS) {
                    try (QueryEngine engine =
                            gyre.engine(tree).gitContext(false).open()) {
                        compare(pattern, runs, tree, engine, model);
                    }
                }
            }
        }
    }

    private static void compare(String pattern, int runs, Path tree, QueryEngine engine, ScriptedModel model)
            throws Exception {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        List<String> expected = List.of();
        for (int run = -WARM_UPS; run < runs; run++) {
            Answer call = Answer.call("Grep", "pattern", pattern);
            model.reply(call, Answer.text("Done."));
            long start = System.nanoTime();
            engine.submitMessage("Search.").result();
            long middle = System.nanoTime();
            expected = ripgrep(pattern, tree);
            if (run >= 0) {
                ours.add((middle - start) / 1e6);
                theirs.add((System.nanoTime() - middle) / 1e6);
            }
            ToolResult found = model.lastRequest().resultOf(call);
            if (!found.text().lines().sorted().toList().equals(expected)) {
                throw new IllegalStateException("Grep and ripgrep differ on " + pattern + ":\n" + found.text());
            }
        }
        System.out.printf(
                "| `%s` | %d | %.0f | %.0f | %.2f |%n",
                pattern.replace("|", "\\|"),
                expected.size(),
                median(ours),
                median(theirs),
                median(ours) / median(theirs));
    }

    private static List<String> ripgrep(String pattern, Path tree) throws IOException, InterruptedException {
        Process process = new ProcessBuilder("rg", "--no-config", "--hidden", "-l", "-e", pattern, ".")
                .directory(tree.toFile())
                .redirectErrorStream(true)
                .start();
        List<String> files = process.inputReader()
                .lines()
                .map(line -> line.substring("./".length()))
                .sorted()
                .toList();
        process.waitFor();
        return files;
    }

    /** Writes code-like files, 25 to a folder, and returns their size. */
    private static long generate(Path tree) throws IOException {
        Files.createDirectories(tree.resolve(".git"));
        Files.writeString(tree.resolve(".gitignore"), "target/\n*.class\n*.log\n/dist\nnode_modules/\n.idea/\n");
        Random random = new Random(1);
        long bytes = 0;
        for (int file = 0; file < FILES; file++) {
            StringBuilder text = new StringBuilder("final class Part" + file + " {\n");
            for (int line = 10 + random.nextInt(150); line > 0; line--) {
                List<String> words = IntStream.range(0, 4)
                        .mapToObj(i -> WORDS[random.nextInt(WORDS.length)])
                        .toList();
                text.append(
                                random.nextInt(10_000) == 0
                                        ? RARE_LINES.get(random.nextInt(RARE_LINES.size()))
                                        : "        var " + words.get(0) + " = " + words.get(1) + "." + words.get(2)
                                                + "(" + words.get(3) + ", " + line + ");")
                        .append('\n');
            }
            Path folder = Files.createDirectories(tree.resolve("module" + file / 1_000 + "/src/package" + file / 25));
            Files.writeString(folder.resolve("Part" + file + ".java"), text);
            bytes += text.length();
        }
        return bytes;
    }
}
