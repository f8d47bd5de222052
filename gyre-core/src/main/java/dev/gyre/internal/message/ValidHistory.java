package dev.gyre.internal.message;

import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Turns any list of messages into one that a model API accepts, whatever a crash, a damaged journal or a caller left
 * in it. Appending to the input only appends to the output, so the prompt cache and signed reasoning stay valid.
 * For one thread.
 */
public final class ValidHistory {
    private static final Block OPENING = Block.text("(The conversation continues.)");
    private static final Block SERVER_CALL_ABANDONED = Block.text("(A search was abandoned here.)");
    private static final List<Block> NO_OUTPUT = List.of(Block.text("(no output)"));
    private static final List<Block> RESULT_LOST = List.of(Block.text("No result was recorded for this call."));

    private final List<Message> valid = new ArrayList<>();
    private final Set<String> usedCallIds = new HashSet<>();
    /** The calls of the last assistant message, in order. */
    private final List<OpenCall> calls = new ArrayList<>();

    private List<Block> blocks = new ArrayList<>();
    private Role role = Role.USER;
    private List<Message> lastInput = List.of();

    /** Only the first message keeps its id, from which a provider's cache key is made. */
    private String firstId = "";

    /** A call, under the id that the history gives it and the one that is sent, which differ if the first is a repeat. */
    private static final class OpenCall {
        final String id;
        final String sentId;
        Block.@Nullable ToolResult result;

        OpenCall(String id, String sentId) {
            this.id = id;
            this.sentId = sentId;
        }
    }

    /**
     * Returns the valid form. It ends with an assistant message only if the input does, and that has no calls. If the
     * history is that of the last call with more steps, only those are worked on.
     */
    public List<Message> of(List<Message> history) {
        if (!continuesLastInput(history)) {
            startAfresh();
            firstId = history.isEmpty() ? "" : history.getFirst().id();
        }
        for (Message message : history.subList(lastInput.size(), history.size())) {
            add(message);
        }
        if (role == Role.ASSISTANT) {
            endMessage();
        }
        if (valid.isEmpty() || !blocks.isEmpty() || !calls.isEmpty()) {
            endMessage();
        }
        lastInput = List.copyOf(history);
        return List.copyOf(valid);
    }

    /** The last output ended with a user message, which only a reply leaves as it is. */
    @SuppressWarnings("ReferenceEquality") // a history holds the very same messages until it is rewritten
    private boolean continuesLastInput(List<Message> history) {
        int known = lastInput.size();
        if (role != Role.ASSISTANT
                || history.size() <= known
                || history.get(known).role() != Role.ASSISTANT
                || sendable(history.get(known).content()).isEmpty()) {
            return false;
        }
        for (int i = 0; i < known; i++) {
            if (history.get(i) != lastInput.get(i)) {
                return false;
            }
        }
        return true;
    }

    private void startAfresh() {
        valid.clear();
        usedCallIds.clear();
        role = Role.USER;
        lastInput = List.of();
    }

    /** Returns the blocks that can be sent: no blank text, and no reasoning at the end. */
    public static List<Block> sendable(List<Block> content) {
        if (content.size() == 1
                && !isBlank(content.getFirst())
                && !content.getFirst().isReasoning()) {
            return content;
        }
        List<Block> kept = new ArrayList<>(content.size());
        for (Block block : content) {
            if (!isBlank(block)) {
                kept.add(block);
            }
        }
        while (!kept.isEmpty() && kept.getLast().isReasoning()) {
            kept.removeLast();
        }
        return kept;
    }

    private void add(Message message) {
        List<Block> content = sendable(message.content());
        if (content.isEmpty()) {
            return;
        }
        if (role == Role.ASSISTANT && !calls.isEmpty()) {
            endMessage();
        }
        if (role != message.role()) {
            endMessage();
        }
        for (Block block : content) {
            switch (block) {
                case Block.ToolCall call when role == Role.ASSISTANT -> addCall(call);
                case Block.ToolResult result -> addResult(result);
                default -> {
                    if (role == Role.ASSISTANT || !(block.isReasoning() || block instanceof Block.ToolCall)) {
                        blocks.add(block);
                    }
                }
            }
        }
    }

    private void addCall(Block.ToolCall call) {
        String id = call.id();
        while (!usedCallIds.add(id)) {
            id = call.id() + "_" + usedCallIds.size() + (id.equals(call.id()) ? "" : id.length());
        }
        calls.add(new OpenCall(call.id(), id));
        blocks.add(id.equals(call.id()) ? call : new Block.ToolCall(id, call.name(), call.input(), call.extras()));
    }

    private void addResult(Block.ToolResult result) {
        for (OpenCall call : calls) {
            if (role == Role.USER && call.result == null && call.id.equals(result.callId())) {
                List<Block> content = sendable(result.content());
                if (result.isError() && !content.stream().allMatch(Block.Text.class::isInstance)) {
                    content = sendable(List.of(Block.text(result.text())));
                }
                boolean unchanged =
                        !content.isEmpty() && content.equals(result.content()) && call.sentId.equals(call.id);
                call.result = unchanged
                        ? result
                        : new Block.ToolResult(call.sentId, content.isEmpty() ? NO_OUTPUT : content, result.isError());
                return;
            }
        }
        blocks.add(Block.text("The result of a call that is no longer in this conversation:\n" + result.text()));
    }

    private void endMessage() {
        if (role == Role.USER) {
            if (!blocks.isEmpty() && !valid.isEmpty()) {
                valid.add(withoutOpenServerCalls(valid.removeLast()));
            }
            List<Block> results = new ArrayList<>(calls.size());
            for (OpenCall call : calls) {
                results.add(call.result != null ? call.result : new Block.ToolResult(call.sentId, RESULT_LOST, true));
            }
            calls.clear();
            blocks.addAll(0, results);
        }
        valid.add(
                new Message(valid.isEmpty() ? firstId : "", role, blocks.isEmpty() ? List.of(OPENING) : blocks, false));
        blocks = new ArrayList<>();
        role = role == Role.USER ? Role.ASSISTANT : Role.USER;
    }

    /** Only results may follow a call that the server has begun and not answered, as when its paused turn was interrupted. */
    private static Message withoutOpenServerCalls(Message reply) {
        List<Block.Native> natives = reply.blocks(Block.Native.class);
        if (natives.isEmpty()) {
            return reply;
        }
        Set<JsonNode> answered =
                natives.stream().map(block -> block.json().path("tool_use_id")).collect(Collectors.toSet());
        Predicate<Block> isOpen = block -> block instanceof Block.Native call
                && "server_tool_use".equals(Json.text(call.json(), "type"))
                && !answered.contains(call.json().path("id"));
        return reply.withContent(reply.content().stream()
                .map(block -> isOpen.test(block) ? SERVER_CALL_ABANDONED : block)
                .toList());
    }

    private static boolean isBlank(Block block) {
        return block instanceof Block.Text text && text.text().isBlank();
    }
}
