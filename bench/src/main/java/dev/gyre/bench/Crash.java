package dev.gyre.bench;

import dev.gyre.internal.support.Json;
import dev.gyre.testkit.Answer;
import dev.gyre.testkit.Part;
import dev.gyre.testkit.Request;
import dev.gyre.testkit.ToolResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/**
 * Kills the real command at random moments of a turn, ten times a session, so that recovery is itself cut short. What was
 * printed or sent to the model is acknowledged, and must be in the request of a last resume. No command may run twice.
 *
 * <p>Arguments: the number of kills (200) and the seed (1).
 */
public final class Crash {
    private static final int KILLS_A_SESSION = 10;
    private static final int COMMANDS_A_TURN = 12;

    private final Scratch scratch;
    private final AtomicInteger commandsLeft = new AtomicInteger();
    private final Set<String> prompts = ConcurrentHashMap.newKeySet();
    private final Set<String> calls = ConcurrentHashMap.newKeySet();
    private final Map<String, String> results = new ConcurrentHashMap<>();
    private final AtomicInteger ids = new AtomicInteger();
    private volatile String prompt = "";

    private Crash(Scratch scratch) {
        this.scratch = scratch;
        scratch.model.replyWith(this::answer);
    }

    public static void main(String[] args) throws Exception {
        int kills = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        Random random = new Random(args.length > 1 ? Long.parseLong(args[1]) : 1);
        Tally tally = new Tally();
        while (tally.kills < kills) {
            try (Scratch scratch = new Scratch()) {
                Crash crash = new Crash(scratch);
                crash.killRepeatedly(Math.min(KILLS_A_SESSION, kills - tally.kills), random, tally);
                crash.check(tally);
            }
        }
        tally.faults.forEach(System.out::println);
        System.out.printf(
                "%d kills, %d after the model was called; %d acknowledged records; %d commands ran; %d unknown outcomes; %d faults%n",
                tally.kills,
                tally.killsAfterRequest,
                tally.acknowledged,
                tally.commands,
                tally.unknown,
                tally.faults.size());
        System.exit(tally.faults.isEmpty() ? 0 : 1);
    }

    private void killRepeatedly(int kills, Random random, Tally tally) throws IOException, InterruptedException {
        commandsLeft.set(COMMANDS_A_TURN);
        double wholeRun = scratch.run("-p", "Calibrate", "--allowedTools", "Bash");
        Files.delete(log());
        prompts.clear();
        results.clear();
        for (int done = 0; done < kills; ) {
            prompt = "prompt-" + ids.incrementAndGet() + ".";
            commandsLeft.set(COMMANDS_A_TURN);
            Process process = scratch.start(arguments());
            if (!process.waitFor((long) (random.nextDouble(wholeRun) * 1000), TimeUnit.MICROSECONDS)) {
                process.destroyForcibly().waitFor();
                done++;
                tally.kills++;
                tally.killsAfterRequest += prompts.contains(prompt) ? 1 : 0;
            } else if (process.exitValue() != 0) {
                throw new AssertionError("A resume failed: " + Files.readString(scratch.output));
            }
            noteWhatWasPrinted();
        }
    }

    private Answer answer(Request request) {
        String current = prompt;
        if (request.contains(current)) {
            prompts.add(current);
        }
        request.results().forEach((id, result) -> results.putIfAbsent(id, result.text()));
        if (commandsLeft.getAndDecrement() <= 0) {
            return Answer.text("Done");
        }
        String id = "toolu_" + ids.incrementAndGet();
        Part call = Part.call("Bash", "command", "echo " + id + " | tee -a log; sleep 0.01")
                .withId(id);
        return Answer.of(Part.thinking("Next"), call);
    }

    private void noteWhatWasPrinted() throws IOException {
        String printed = new String(Files.readAllBytes(scratch.output), StandardCharsets.UTF_8);
        for (String line :
                printed.substring(0, printed.lastIndexOf('\n') + 1).lines().toList()) {
            for (JsonNode block : Json.parse(line).at("/message/content")) {
                if (block.path("type").asString("").equals("tool_use")) {
                    calls.add(block.path("id").asString());
                } else if (block.has("tool_use_id")) {
                    JsonNode content = block.path("content");
                    String text = content.isString()
                            ? content.asString()
                            : content.at("/0/text").asString();
                    results.putIfAbsent(block.path("tool_use_id").asString(), text);
                }
            }
        }
    }

    private void check(Tally tally) throws IOException, InterruptedException {
        tally.acknowledged += prompts.size() + calls.size() + results.size();
        commandsLeft.set(0);
        prompt = "last-prompt.";
        scratch.run(arguments());
        Request last = scratch.model.lastRequest();
        Map<String, ToolResult> kept = last.results();
        prompts.forEach(text -> tally.require(last.contains(text), "Lost " + text));
        calls.forEach(id -> tally.require(kept.containsKey(id), "Lost the call " + id));
        results.forEach((id, text) ->
                tally.require(kept.containsKey(id) && kept.get(id).text().equals(text), "Lost the result of " + id));
        Set<String> ran = new HashSet<>();
        for (String id : Files.exists(log()) ? Files.readAllLines(log()) : List.<String>of()) {
            tally.require(ran.add(id), "Ran twice: " + id);
            boolean told = kept.containsKey(id) && (kept.get(id).text().contains(id) || isUnknown(kept.get(id)));
            tally.require(told, "The model was not told that " + id + " may have run");
        }
        tally.commands += ran.size();
        tally.unknown += kept.values().stream().filter(Crash::isUnknown).count();
    }

    private static boolean isUnknown(ToolResult result) {
        return result.text().contains("outcome is unknown");
    }

    private String[] arguments() {
        String session = scratch.store.find("crash").isPresent() ? "--resume" : "--session-id";
        return new String[] {
            "-p", prompt, session, "crash", "--output-format", "stream-json", "--verbose", "--allowedTools", "Bash"
        };
    }

    private Path log() {
        return scratch.project.resolve("log");
    }

    private static final class Tally {
        final List<String> faults = new ArrayList<>();
        int kills;
        int killsAfterRequest;
        int acknowledged;
        int commands;
        long unknown;

        void require(boolean holds, String fault) {
            if (!holds) {
                faults.add(fault);
            }
        }
    }
}
