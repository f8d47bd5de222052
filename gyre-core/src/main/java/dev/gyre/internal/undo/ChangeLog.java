package dev.gyre.internal.undo;

import dev.gyre.error.GyreException;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Replay;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Message;
import dev.gyre.session.SessionStore;
import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.TurnChanges;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The checkpoints and file changes of a stored session, read from its journal with no hold on it. */
public final class ChangeLog {
    static final String INTENT_FACT = "file_saved";
    static final Version INTERRUPTED =
            Version.unknown("Gyre stopped during a call, so the change may be the call's or someone else's");

    private static final System.Logger LOG = System.getLogger(ChangeLog.class.getName());
    private static final int PROMPT_LENGTH = 100;

    private final Copies copies;
    private final List<Mark> marks = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<JsonNode> baselines = new ArrayList<>();
    /** The places in {@link #steps} of the calls that have not reported, by the id that their report would name. */
    private final Map<String, Integer> unfinished = new HashMap<>();

    private Instant turnStart = Instant.EPOCH;

    private record Mark(Checkpoint checkpoint, long position, int firstStep) {}

    private ChangeLog(Copies copies) {
        this.copies = copies;
    }

    /** Reads a session. One that is not stored yet has an empty log. */
    public static ChangeLog of(SessionStore store, String sessionId) {
        ChangeLog log = new ChangeLog(new Copies(store.contents()));
        if (store.find(sessionId).isPresent()) {
            Replay.scan(store, sessionId, log::add);
        }
        return log;
    }

    /** Lists the user messages, oldest first. */
    public List<Checkpoint> checkpoints() {
        return marks.stream().map(Mark::checkpoint).toList();
    }

    /** Returns what was changed after each user message. Rewinds are not Gyre's work, and are left out. */
    public List<TurnChanges> byTurn(Path root) {
        List<TurnChanges> turns = new ArrayList<>();
        for (int i = 0; i < marks.size(); i++) {
            int end = i + 1 < marks.size() ? marks.get(i + 1).firstStep : steps.size();
            turns.add(new Attribution(root, copies)
                    .of(marks.get(i).checkpoint, steps.subList(marks.get(i).firstStep, end)));
        }
        return List.copyOf(turns);
    }

    List<Step> steps() {
        return steps;
    }

    /**
     * Returns the steps after a user message. A command that a crash cut short is charged with all that differs between
     * its baseline and the next one, or the present tree, but with no outcome: those files are conflicts.
     */
    List<Step> since(String messageId, Supplier<Node> present) {
        int first = marks.stream()
                .filter(mark -> mark.checkpoint.messageId().equals(messageId))
                .findFirst()
                .orElseThrow(
                        () -> new GyreException("This conversation has no user message with the id " + messageId + "."))
                .firstStep;
        List<Step> all = new ArrayList<>(steps);
        for (int i = 0; i < baselines.size(); i++) {
            int place = unfinished.getOrDefault(baselines.get(i).path("id").asString(""), -1);
            if (place >= first) {
                all.set(place, all.get(place).with(interrupted(i, present)));
            }
        }
        return all.subList(first, all.size());
    }

    private List<Change> interrupted(int baseline, Supplier<Node> present) {
        Optional<Node> start = tree(baseline);
        if (start.isEmpty()) {
            return List.of(Change.notCovered(
                    "", Version.unknown("Gyre stopped during a command, and the snapshot from before it is gone")));
        }
        return start.get().changes(tree(baseline + 1).orElseGet(present)).stream()
                .map(change -> change.isCovered() ? new Change(change.path(), change.before(), INTERRUPTED) : change)
                .toList();
    }

    private Optional<Node> tree(int baseline) {
        if (baseline >= baselines.size()) {
            return Optional.empty();
        }
        int whole = baseline;
        while (whole > 0
                && !baselines.get(whole).has("snapshot")
                && !baselines.get(whole).path("afresh").asBoolean(false)) {
            whole--;
        }
        String snapshot = Json.text(baselines.get(whole), "snapshot");
        Optional<Node> tree = snapshot == null
                ? Optional.of(Node.ABSENT)
                : copies.load(snapshot).map(Node::decode);
        for (JsonNode fact : baselines.subList(whole, baseline + 1)) {
            for (Map.Entry<String, JsonNode> version : fact.path("versions").properties()) {
                tree = tree.map(known -> known.with(
                        version.getKey(), Version.decode(version.getValue().asString())));
            }
        }
        return tree;
    }

    private void add(long position, Entry entry) {
        switch (entry) {
            case Entry.TurnStarted started -> turnStart = started.time();
            case Entry.Appended appended
            when appended.message().isPrompt() -> {
                Message prompt = appended.message();
                marks.add(new Mark(
                        new Checkpoint(prompt.id(), turnStart, Texts.brief(prompt.text(), PROMPT_LENGTH), false),
                        position,
                        steps.size()));
            }
            case Entry.Rewound rewound ->
                marks.replaceAll(mark -> mark.position < rewound.position() ? mark : undone(mark));
            case Entry.Fact fact -> {
                try {
                    addFact(fact.kind(), fact.data());
                } catch (JacksonException | IllegalArgumentException damaged) {
                    LOG.log(Level.WARNING, "Skipped the damaged fact at position " + position, damaged);
                }
            }
            default -> {}
        }
    }

    private static Mark undone(Mark mark) {
        Checkpoint was = mark.checkpoint;
        return new Mark(new Checkpoint(was.messageId(), was.time(), was.prompt(), true), mark.position, mark.firstStep);
    }

    private void addFact(String kind, JsonNode fact) {
        switch (kind) {
            case INTENT_FACT -> begin(Step.read(fact));
            case CommandWatch.BASELINE_FACT -> {
                begin(new Step(fact.required("id").asString(), Step.Source.COMMAND, turnStart, turnStart, List.of()));
                baselines.add(fact);
            }
            case Step.FACT -> {
                steps.add(Step.read(fact));
                Integer place = unfinished.remove(fact.path("closes").asString(""));
                if (place != null) {
                    steps.set(place, steps.get(place).with(List.of()));
                }
            }
            default -> {}
        }
    }

    private void begin(Step step) {
        unfinished.put(step.id(), steps.size());
        steps.add(step);
    }
}
