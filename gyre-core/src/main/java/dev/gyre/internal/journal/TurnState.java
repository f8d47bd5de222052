package dev.gyre.internal.journal;

import dev.gyre.cost.Bill;
import dev.gyre.cost.Usage;
import dev.gyre.event.Result;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.permission.Denial;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the current or last turn has done. Part of the fold; read by the thread that runs the turn. */
public final class TurnState {
    /** The tool through which the model gives a typed answer, and the state key under which a valid one is stored. */
    public static final String ANSWER = "StructuredOutput";

    private final Entry.TurnStarted start;
    private final List<Denial> denials = new ArrayList<>();
    private final Map<String, Integer> notes = new HashMap<>();
    private Entry.@Nullable Replied lastReply;
    private Entry.@Nullable TurnEnded end;
    private @Nullable JsonNode answer;
    private String prose = "";
    private Usage usage = Usage.NONE;
    private Duration apiDuration = Duration.ZERO;
    private boolean answeredInLastStep;
    private int steps;
    private int cutOffsInARow;
    private int wrongAnswers;

    TurnState(Entry.TurnStarted start) {
        this.start = start;
    }

    /** Returns the state before any turn. */
    static TurnState none() {
        TurnState none = new TurnState(new Entry.TurnStarted("", Instant.EPOCH, null));
        none.ended(new Entry.TurnEnded(Ending.COMPLETED, Instant.EPOCH, List.of()));
        return none;
    }

    /** Returns the text of the last reply, after that of the replies that it continues. */
    public String prose() {
        return prose;
    }

    public String id() {
        return start.id();
    }

    public @Nullable ObjectNode schema() {
        return start.schema();
    }

    public boolean isOver() {
        return end != null;
    }

    public int steps() {
        return steps;
    }

    public Entry.@Nullable Replied lastReply() {
        return lastReply;
    }

    public boolean hasAnswer() {
        return answer != null;
    }

    public boolean answeredInLastStep() {
        return answeredInLastStep;
    }

    public int wrongAnswers() {
        return wrongAnswers;
    }

    /** Returns how many of the latest replies ran into the output limit or the window. */
    public int cutOffsInARow() {
        return cutOffsInARow;
    }

    /** Returns how many notes the loop has written for this cause. */
    public int notes(String cause) {
        return notes.getOrDefault(cause, 0);
    }

    void noted(String cause) {
        notes.merge(cause, 1, Integer::sum);
    }

    void replied(Entry.Replied reply) {
        boolean continues = cutOffsInARow > 0
                && lastReply != null
                && lastReply.message().blocks(Block.ToolCall.class).isEmpty();
        prose = (continues ? prose : "") + reply.message().text();
        lastReply = reply;
        steps++;
        usage = usage.plus(reply.usage());
        apiDuration = apiDuration.plus(reply.duration());
        answeredInLastStep = false;
        cutOffsInARow = reply.stopReason().isCutOff() ? cutOffsInARow + 1 : 0;
    }

    void denied(Denial denial) {
        denials.add(denial);
    }

    void callEnded(Entry.CallEnded ended, String tool) {
        if (ended.denial() != null) {
            denied(ended.denial());
        }
        if (tool.equals(ANSWER)) {
            answer = ended.output().state().getOrDefault(ANSWER, answer);
            answeredInLastStep |= !ended.output().isError();
            wrongAnswers += ended.output().isError() ? 1 : 0;
        }
    }

    void answeredLocally(String text) {
        prose = text;
    }

    void ended(Entry.TurnEnded ended) {
        end = ended;
    }

    /** Returns the result that this turn has if it ends so. */
    Result result(Entry.TurnEnded ended, String sessionId, Bill bill, Block.@Nullable ToolCall deferred) {
        Ending ending = ended.ending();
        boolean answered = ending.reason() == Result.Reason.COMPLETED;
        return new Result(
                sessionId,
                ending.reason(),
                answered ? text() : "",
                answered ? answer : null,
                ending.error().isEmpty() ? List.of() : List.of(ending.error()),
                ending.apiStatus(),
                lastReply == null ? null : lastReply.stopReason(),
                steps,
                Duration.between(start.time(), ended.time()),
                apiDuration,
                usage,
                bill,
                List.copyOf(denials),
                ended.diagnostics(),
                deferred);
    }

    private String text() {
        return answer != null ? Json.write(answer) : prose;
    }
}
