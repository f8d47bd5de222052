package dev.gyre.internal.journal;

import dev.gyre.cost.Bill;
import dev.gyre.cost.Charge;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.tool.FileState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A conversation's state: a fold over its entries, by the same code live and on resume. Only {@link Journal} feeds it.
 * Thread-safe; no method blocks.
 */
public final class Conversation {
    private final String sessionId;
    private final History history = new History();
    private final Map<String, JsonNode> remembered = new HashMap<>();
    private final List<OpenCall> openCalls = new ArrayList<>();
    private final Set<String> lineage = new HashSet<>();
    private final Map<String, Bill> billByPurpose = new LinkedHashMap<>();
    private Entry.@Nullable Prefix prefix;
    private TurnState turn = TurnState.none();
    private Bill bill = Bill.EMPTY;

    Conversation(String sessionId) {
        this.sessionId = sessionId;
        lineage.add(sessionId);
    }

    public synchronized Entry.@Nullable Prefix prefix() {
        return prefix;
    }

    public synchronized List<Message> messages() {
        return List.copyOf(history.messages());
    }

    public synchronized boolean endsWithReply() {
        return !history.messages().isEmpty() && history.messages().getLast().role() == Role.ASSISTANT;
    }

    /** Returns the size of the context: the API's last count, plus an estimate for what has changed since. */
    public synchronized long tokens() {
        return history.tokens();
    }

    /** Returns {@link #tokens} with a margin on the part that is estimated. */
    public synchronized long tokensAtMost() {
        return history.tokensAtMost();
    }

    public synchronized Optional<FileState> file(Path realPath) {
        return history.file(realPath);
    }

    public synchronized List<FileState> files() {
        return history.files();
    }

    public synchronized Optional<JsonNode> recall(String key) {
        return Optional.ofNullable(remembered.get(key));
    }

    public synchronized List<OpenCall> openCalls() {
        return List.copyOf(openCalls);
    }

    /** Returns the call whose permission question was deferred, or left open by a crash. */
    public synchronized Optional<Block.ToolCall> pendingApproval() {
        return openCalls.stream()
                .filter(open -> open.stage() == OpenCall.Stage.ASKED)
                .map(OpenCall::call)
                .findFirst();
    }

    public synchronized TurnState turn() {
        return turn;
    }

    public synchronized Bill bill() {
        return bill;
    }

    /** Returns the bill by what it paid for: {@code replies}, or the purpose of an {@link Entry.Billed}. */
    public synchronized Map<String, Bill> billByPurpose() {
        return new LinkedHashMap<>(billByPurpose);
    }

    /** Returns the ids of this session and of those that it was forked from. */
    public synchronized Set<String> lineage() {
        return Set.copyOf(lineage);
    }

    /** Returns the result of a turn that ends with nothing in the journal, such as a local command. */
    public synchronized Result resultOutsideJournal(Entry.TurnStarted start, Entry.TurnEnded end, String text) {
        TurnState local = new TurnState(start);
        local.answeredLocally(text);
        return local.result(end, sessionId, bill, null);
    }

    /** Applies an entry, and returns the events that report it. */
    synchronized List<Event> apply(Entry entry) {
        switch (entry) {
            case Entry.Started started -> lineage.add(started.sessionId());
            case Entry.Prefix next -> setPrefix(next);
            case Entry.TurnStarted started -> turn = new TurnState(started);
            case Entry.Appended(Message message, String cause) -> {
                history.add(message);
                if (cause != null) {
                    turn.noted(cause);
                }
                return message.isPrompt() ? List.of(new Event.User(message)) : List.of();
            }
            case Entry.Replied reply -> {
                return replied(reply);
            }
            case Entry.Billed billed -> charge(billed.purpose(), billed.charges());
            case Entry.ApprovalAsked asked -> advance(asked.callId(), OpenCall.Stage.ASKED);
            case Entry.CallStarted started -> advance(started.callId(), OpenCall.Stage.STARTED);
            case Entry.CallEnded ended -> {
                return callEnded(ended);
            }
            case Entry.SubagentDenied denied -> turn.denied(denied.denial());
            case Entry.FilesKnown known -> known.files().forEach(file -> history.show(file.outOfView(), ""));
            case Entry.Rewritten rewrite -> {
                long before = history.tokens();
                history.rewrite(rewrite.splices());
                return List.of(new Event.Compacted(
                        rewrite.layer(), rewrite.boundary(), rewrite.manual(), before, history.tokens()));
            }
            case Entry.ReasoningDropped dropped -> history.dropReasoning();
            case Entry.Remembered value -> remembered.put(value.key(), value.value());
            case Entry.TurnEnded ended -> {
                turn.ended(ended);
                return List.of(
                        turn.result(ended, sessionId, bill, pendingApproval().orElse(null)));
            }
            case Entry.Rewound rewound -> {} // Replay acts on it
            case Entry.Fact fact -> {}
        }
        return List.of();
    }

    /** Applies an entry that a rewind has undone. Money spent stays spent. */
    synchronized void applyUndone(Entry entry) {
        if (entry instanceof Entry.Replied reply) {
            charge("replies", reply.charges());
        } else if (entry instanceof Entry.Billed || entry instanceof Entry.Started) {
            apply(entry);
        }
    }

    private void setPrefix(Entry.Prefix next) {
        if (prefix != null && !next.signsLike(prefix)) {
            history.dropReasoning();
        }
        history.grow(next.tokens() - (prefix == null ? 0 : prefix.tokens()));
        prefix = next;
    }

    private List<Event> replied(Entry.Replied reply) {
        history.add(reply.message());
        history.counted(reply.usage());
        charge("replies", reply.charges());
        turn.replied(reply);
        openCalls.clear();
        for (Block.ToolCall call : reply.message().blocks(Block.ToolCall.class)) {
            openCalls.add(new OpenCall(
                    call, reply.brokenCalls().contains(call.id()) ? OpenCall.Stage.BROKEN : OpenCall.Stage.WAITING));
        }
        return List.of(new Event.Assistant(
                reply.message(), reply.replyId(), reply.model(), reply.stopReason(), reply.usage()));
    }

    private List<Event> callEnded(Entry.CallEnded ended) {
        Message message = ended.message();
        history.add(message);
        ended.output().files().forEach(file -> history.show(file, message.id()));
        remembered.putAll(ended.output().state());
        int index = indexOf(ended.callId());
        turn.callEnded(ended, index < 0 ? "" : openCalls.remove(index).call().name());
        Event result = new Event.ToolResult(message, ended.output().details());
        return ended.denial() == null ? List.of(result) : List.of(new Event.Denied(ended.denial()), result);
    }

    private void advance(String callId, OpenCall.Stage stage) {
        int index = indexOf(callId);
        if (index >= 0) {
            openCalls.set(index, new OpenCall(openCalls.get(index).call(), stage));
        }
    }

    private int indexOf(String callId) {
        for (int i = 0; i < openCalls.size(); i++) {
            if (openCalls.get(i).call().id().equals(callId)) {
                return i;
            }
        }
        return -1;
    }

    private void charge(String purpose, List<Charge> charges) {
        bill = bill.plus(charges);
        billByPurpose.put(
                purpose, billByPurpose.getOrDefault(purpose, Bill.EMPTY).plus(charges));
    }
}
