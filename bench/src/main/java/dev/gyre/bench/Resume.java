package dev.gyre.bench;

import dev.gyre.session.SessionWriter;
import dev.gyre.testkit.Answer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Times the real command on a resumed session of 10,000 messages and on one of 4. The long journal repeats the reply and
 * the result of a real one. The difference includes sending the history, and the scripted server's time to check it.
 *
 * <p>Argument: the number of rounds (7).
 */
public final class Resume {
    private static final int MESSAGES = 10_000;
    private static final int SESSIONS = 5_000;

    private Resume() {}

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 7;
        try (Scratch scratch = new Scratch()) {
            Files.writeString(scratch.project.resolve("a.txt"), "A line of a small file.\n".repeat(4));
            Answer read = Answer.call("Read", "file_path", "a.txt");
            scratch.model.reply(read);
            scratch.run("-p", "Read it", "--session-id", "seed");
            List<String> brief = Files.readAllLines(scratch.store.journalFile("seed"));
            List<String> lengthy = lengthen(brief, read.callId());

            List<Double> briefTimes = new ArrayList<>();
            List<Double> lengthyTimes = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                briefTimes.add(scratch.run("-p", "Go on", "--resume", store(scratch, brief)));
                lengthyTimes.add(scratch.run("-p", "Go on", "--resume", store(scratch, lengthy)));
                if (scratch.model.lastRequest().results().size() < MESSAGES / 2) {
                    throw new AssertionError("The history was not sent whole.");
                }
            }
            double added = Figures.median(lengthyTimes) - Figures.median(briefTimes);
            System.out.printf(
                    "Resuming 4 messages: %.0f ms. %,d messages add %.0f ms.%n",
                    Figures.median(briefTimes), MESSAGES, added);

            for (int i = 0; i < SESSIONS; i++) {
                store(scratch, brief);
            }
            List<Double> continued = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                continued.add(scratch.run("-p", "Go on", "--continue"));
            }
            System.out.printf(
                    "--continue among %,d sessions of one project: %.0f ms.%n", SESSIONS, Figures.median(continued));
        }
    }

    private static List<String> lengthen(List<String> journal, String callId) {
        List<String> step =
                journal.stream().filter(line -> line.contains(callId)).toList();
        List<String> copies = new ArrayList<>();
        for (int i = 0; i < MESSAGES / 2; i++) {
            for (String line : step) {
                String message = "\"id\":\"" + UUID.randomUUID() + "\"";
                copies.add(line.replace(callId, "toolu_" + i).replaceAll("\"id\":\"[0-9a-f-]{36}\"", message));
            }
        }
        List<String> longer = new ArrayList<>(journal);
        longer.addAll(journal.indexOf(step.getFirst()), copies);
        return longer;
    }

    private static String store(Scratch scratch, List<String> journal) throws IOException {
        String id = UUID.randomUUID().toString();
        try (SessionWriter writer = scratch.store.create(id, scratch.project)) {
            journal.forEach(line -> writer.append(line.getBytes(StandardCharsets.UTF_8)));
            if (journal.size() > MESSAGES) {
                writer.sync(); // as the run that wrote it would have, so that the resume does not pay for it
            }
        }
        return id;
    }
}
