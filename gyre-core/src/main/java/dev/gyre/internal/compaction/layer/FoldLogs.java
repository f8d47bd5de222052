package dev.gyre.internal.compaction.layer;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.compaction.ContextView;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Splice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Folds the repetitive runs in the log of a build or an install that succeeded. A line is routine if many others begin
 * with the same word and nothing in it sounds like trouble. All other lines stay, and so does the end of the log.
 */
final class FoldLogs implements ContextLayer {
    private static final int MIN_LOG_CHARS = 2_000;
    private static final int MIN_SAVED_CHARS = 1_000;
    private static final int MIN_REPEATS = 8;
    private static final int KEPT_BEFORE_FOLD = 2;
    private static final int MIN_FOLDED_LINES = 4;
    private static final int KEPT_AT_END = 5;
    private static final String HEADING = "[Repetitive lines are folded. The whole log: ";
    private static final List<String> TROUBLE = List.of(
            "warn",
            "error",
            "fail",
            "fatal",
            "exception",
            "deprecat",
            "skip",
            "vulnerab",
            "conflict",
            "denied",
            "missing",
            "not found",
            "cannot",
            "unable");

    @Override
    public String name() {
        return "fold";
    }

    @Override
    public Stage stage() {
        return Stage.ENTRY;
    }

    @Override
    public List<Splice> propose(ContextView context) {
        List<Splice> splices = new ArrayList<>();
        for (Exchange exchange : Exchange.unseen(context)) {
            String log = buildLogOf(exchange);
            String folded = log.isEmpty() ? log : fold(log);
            if (log.length() - folded.length() >= MIN_SAVED_CHARS) {
                List<Block> content = new ArrayList<>(exchange.result().content());
                content.set(0, Block.text(HEADING + context.archive(log) + "]\n" + folded));
                splices.add(Splice.replacing(exchange.message()
                        .withContent(
                                List.of(new Block.ToolResult(exchange.call().id(), content, false)))));
            }
        }
        return splices;
    }

    /** Returns the result's text if it is a long log that may be folded, or else empty text. */
    private static String buildLogOf(Exchange exchange) {
        List<Block> content = exchange.result().content();
        String command = Json.text(exchange.call().input(), "command");
        if (command == null
                || !exchange.call().name().equals("Bash")
                || exchange.result().isError()
                || exchange.message().content().size() > 1
                || content.isEmpty()) {
            return "";
        }
        return content.getFirst() instanceof Block.Text log
                        && log.text().length() >= MIN_LOG_CHARS
                        && !log.text().startsWith(HEADING)
                        && BuildCommands.isBuild(command)
                ? log.text()
                : "";
    }

    private static String fold(String log) {
        List<String> lines = log.lines().toList();
        List<String> shapes = lines.stream().map(FoldLogs::shapeOf).toList();
        Map<String, Integer> repeats = new HashMap<>();
        shapes.forEach(shape -> repeats.merge(shape, 1, Integer::sum));
        StringJoiner folded = new StringJoiner("\n");
        int runStart = 0;
        for (int i = 0; i < lines.size(); i++) {
            boolean routine = i < lines.size() - KEPT_AT_END
                    && repeats.getOrDefault(shapes.get(i), 0) >= MIN_REPEATS
                    && !soundsLikeTrouble(lines.get(i));
            if (!routine) {
                addRun(lines.subList(runStart, i), folded);
                folded.add(lines.get(i));
                runStart = i + 1;
            }
        }
        return folded.toString();
    }

    private static void addRun(List<String> run, StringJoiner folded) {
        if (run.size() < KEPT_BEFORE_FOLD + MIN_FOLDED_LINES) {
            run.forEach(folded::add);
        } else {
            run.subList(0, KEPT_BEFORE_FOLD).forEach(folded::add);
            folded.add("[… " + (run.size() - KEPT_BEFORE_FOLD) + " similar lines]");
        }
    }

    /** Returns a line's letters up to the end of its first word outside brackets, so counters and times do not matter. */
    private static String shapeOf(String line) {
        StringBuilder shape = new StringBuilder();
        boolean inBrackets = false;
        int wordLength = 0;
        for (int i = 0; i < line.length(); i++) {
            char next = line.charAt(i);
            if (Character.isLetter(next)) {
                shape.append(next);
                wordLength += inBrackets ? 0 : 1;
            } else if (wordLength > 1) {
                break;
            } else {
                wordLength = 0;
                inBrackets = next == '[' || (inBrackets && next != ']');
            }
        }
        return shape.toString();
    }

    private static boolean soundsLikeTrouble(String line) {
        String lowerCase = line.toLowerCase(Locale.ROOT);
        for (String word : TROUBLE) {
            if (lowerCase.contains(word)) {
                return true;
            }
        }
        return false;
    }
}
