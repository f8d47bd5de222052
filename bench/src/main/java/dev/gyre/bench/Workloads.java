package dev.gyre.bench;

import static dev.gyre.bench.Workshop.field;
import static dev.gyre.bench.Workshop.source;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gyre.internal.support.Json;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.LoopbackCertificate;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The tasks that the command-line agents are raced on. Each gives its figures by name. */
final class Workloads {
    /** A task for one agent. */
    @FunctionalInterface
    interface Workload {
        Map<String, Double> run(Agent agent) throws Exception;
    }

    private final Workshop workshop;
    private final Map<Agent, Path> homes = new EnumMap<>(Agent.class);
    private final @Nullable LoopbackCertificate certificate;
    private @Nullable Path repository;

    Workloads(Workshop workshop, boolean https) throws IOException, InterruptedException {
        this.workshop = workshop;
        this.certificate = https ? LoopbackCertificate.createIn(workshop.newFolder()) : null;
        for (Agent agent : Agent.values()) {
            homes.put(agent, workshop.newFolder());
        }
    }

    SequencedMap<String, Workload> all() {
        SequencedMap<String, Workload> all = new LinkedHashMap<>();
        all.put("start", this::start);
        all.put("read", this::read);
        all.put("edit", this::edit);
        all.put("shell", this::shell);
        all.put("stream", this::stream);
        all.put("cost", this::cost);
        all.put("history", this::history);
        all.put("repository", this::largeProject);
        all.put("search", this::search);
        all.put("large-file", this::largeFile);
        all.put("parallel", this::parallel);
        all.put("rules", this::rules);
        all.put("servers", this::servers);
        return all;
    }

    private Map<String, Double> start(Agent agent) throws Exception {
        return Map.of(
                "One answer, whole process, ms",
                heat(agent, workshop.newFolder()).play(List.of(), "").whole());
    }

    Map<String, Double> read(Agent agent) throws Exception {
        Path project = workshop.newProject(200, 60);
        Heat.Times times = heat(agent, project).play(steps(200, i -> agent.read(source(project, i))), field(199, 59));
        return Map.of(
                "Read step, median of 200, ms", times.medianStep(), "Memory after 200 steps, MB", times.megabytes());
    }

    private Map<String, Double> edit(Agent agent) throws Exception {
        return Map.of("Edit step, 1,000 lines, ms", edits(agent, 1000, 60));
    }

    private Map<String, Double> largeFile(Agent agent) throws Exception {
        return Map.of("Edit step, 10 MB file, ms", edits(agent, 200_000, 9));
    }

    private Map<String, Double> shell(Agent agent) throws Exception {
        return Map.of(
                "Shell step, ms", sums(agent, heat(agent, workshop.newFolder())).medianStep());
    }

    private Map<String, Double> stream(Agent agent) throws Exception {
        Says words = new Says(Collections.nCopies(30_000, "word "), List.of());
        return Map.of(
                "30,000 deltas, ms",
                heat(agent, workshop.newFolder()).play(List.of(words), "").afterFirstRequest());
    }

    /** Reads a file, edits it and runs a noisy build, 37 times over, now and then reading an earlier file again. */
    private Map<String, Double> cost(Agent agent) throws Exception {
        if (agent == Agent.CLAUDE) {
            return Map.of(); // it asks for betas that the strict server, which does the billing, does not know
        }
        Path project = workshop.newProject(37, 300);
        Files.writeString(
                project.resolve("build.sh"),
                "seq 400 | sed 's/.*/[INFO] Compiled unit & of 400 into build\\/classes/'; echo \"BUILD $1 PASSED\"\n");
        List<Says.Use> calls = new ArrayList<>();
        for (int i = 0; i < 37; i++) {
            calls.addAll(List.of(
                    agent.read(source(project, i)),
                    agent.edit(source(project, i), "int " + field(i, 7), "long " + field(i, 7)),
                    agent.shell("sh build.sh " + i)));
            if (i % 4 == 3) {
                calls.add(agent.read(source(project, i - 2)));
            }
        }
        Iterator<Says.Use> next = calls.iterator();
        try (ScriptedModel model = ScriptedModel.start()) {
            model.replyWith(request ->
                    request.toolNames().isEmpty() || !next.hasNext() ? Answer.text("done") : answerOf(next.next()));
            heat(agent, project).run(model.url());
            if (!List.of("BUILD 36 PASSED", field(34, 299), field(35, 150), field(36, 299)).stream()
                    .allMatch(model.lastRequest()::contains)) {
                throw new IllegalStateException(agent + " did not finish with its last three files in view");
            }
            return Map.of(
                    "Billed input of a 120-step task, thousand tokens",
                    model.requests().stream()
                                    .mapToDouble(request -> request.tokens().billed())
                                    .sum()
                            / 1000);
        }
    }

    /** Reads 900,000 tokens of files, which is nearly what the model's window holds. */
    private Map<String, Double> history(Agent agent) throws Exception {
        Path project = workshop.newProject(100, 780);
        List<Double> steps = heat(agent, project)
                .play(steps(100, i -> agent.read(source(project, i))), field(99, 779))
                .steps();
        return Map.of("Read step, last 20 of 900,000 tokens read, ms", Figures.median(steps.subList(80, 100)));
    }

    private Map<String, Double> search(Agent agent) throws Exception {
        if (agent == Agent.PI) {
            return Map.of(); // it searches through its shell
        }
        Heat heat = heat(agent, repository()).with("--allowedTools", "Grep,Glob");
        return Map.of(
                "20,000 files: Grep step, ms",
                        heat.play(steps(11, i -> search("Grep", "(int|long) " + field(7000 + i, 7))), "C7010.java")
                                .medianStep(),
                "20,000 files: Glob step, ms",
                        heat.play(steps(11, i -> search("Glob", "**/C" + (700 + i) + "?.java")), "C7109.java")
                                .medianStep());
    }

    private Map<String, Double> largeProject(Agent agent) throws Exception {
        Heat heat = heat(agent, repository());
        return Map.of(
                "20,000 files: one answer, whole process, ms",
                        heat.play(List.of(), "").whole(),
                "20,000 files: command that writes, ms",
                        heat.play(steps(21, i -> agent.shell("expr 4000 + " + i + " | tee sum.txt")), "4020")
                                .medianStep(),
                "20,000 files: command that reads, ms",
                        heat.play(steps(21, i -> agent.shell("head -1 src/p0/C" + i + ".java")), field(20, 0))
                                .medianStep());
    }

    private Map<String, Double> parallel(Agent agent) throws Exception {
        Path project = workshop.newProject(250, 20);
        List<Says> batches = IntStream.range(0, 5)
                .mapToObj(batch -> Says.calls(IntStream.range(0, 50)
                        .mapToObj(i -> agent.read(source(project, batch * 50 + i)))
                        .toList()))
                .toList();
        return Map.of(
                "Step of 50 reads, ms",
                heat(agent, project).play(batches, field(249, 19)).medianStep());
    }

    private Map<String, Double> rules(Agent agent) throws Exception {
        if (agent == Agent.PI) {
            return Map.of();
        }
        String rules = IntStream.range(0, 500)
                .mapToObj(i -> i % 2 == 0 ? "Bash(tool" + i + " *)" : "Read(./private" + i + "/**)")
                .collect(joining(","));
        return Map.of(
                "Shell step under 500 deny rules, ms",
                sums(agent, heat(agent, workshop.newFolder()).with("--disallowedTools", rules))
                        .medianStep());
    }

    private Map<String, Double> servers(Agent agent) throws Exception {
        if (agent == Agent.PI) {
            return Map.of();
        }
        ObjectNode config = Json.object();
        for (int i = 0; i < 20; i++) {
            config.withObjectProperty("mcpServers")
                    .putObject("s" + i)
                    .put(
                            "command",
                            Agent.PEERS.resolve(".bin/mcp-server-everything").toString());
        }
        Heat heat = heat(agent, workshop.newFolder()).with("--mcp-config", config.toString());
        return Map.of(
                "One answer with 20 MCP servers, ms",
                heat.play(List.of(), "mcp__s19__").whole());
    }

    private double edits(Agent agent, int lines, int count) throws Exception {
        Path project = workshop.newProject(1, lines);
        Path file = source(project, 0);
        Heat.Times times = heat(agent, project)
                .play(
                        steps(
                                count + 1,
                                i -> i > 0
                                        ? agent.edit(file, "int " + field(0, i) + "=", "long " + field(0, i) + "=")
                                        : lines > 1000 ? agent.readPage(file, 1) : agent.read(file)),
                        "");
        if (!Files.readString(file).contains("long " + field(0, count))) {
            throw new IllegalStateException(agent + " did not make the edits");
        }
        return times.medianStep();
    }

    private Path repository() throws IOException, InterruptedException {
        if (repository == null) {
            repository = workshop.newProject(20_000, 20);
            String commit =
                    "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm start";
            Workshop.execute(repository, List.of("sh", "-c", commit));
        }
        return repository;
    }

    private Heat heat(Agent agent, Path folder) {
        Heat heat = new Heat(agent, requireNonNull(homes.get(agent)), folder);
        return certificate == null ? heat : heat.over(certificate);
    }

    private static Says.Use search(String tool, String pattern) {
        return new Says.Use(tool, Json.object().put("pattern", pattern));
    }

    private static Heat.Times sums(Agent agent, Heat heat) throws IOException, InterruptedException {
        return heat.play(steps(60, i -> agent.shell("expr 7000 + " + i)), "7059");
    }

    private static List<Says> steps(int count, IntFunction<Says.Use> call) {
        return IntStream.range(0, count).mapToObj(call).map(Says::call).toList();
    }

    private static Answer answerOf(Says.Use call) {
        return Answer.of(Part.rawCall(call.tool(), call.input().toString()));
    }
}
