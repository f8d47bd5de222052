package dev.gyre.internal.compaction.layer;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.compaction.ContextView;
import dev.gyre.internal.message.CallLabel;
import dev.gyre.internal.message.Tokens;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.Splice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Context collapse: each finished stretch of old steps becomes what the model said in it and a brief record of its
 * calls. Prompts and notes end a stretch, so they stay where they are.
 */
final class CollapseSteps implements ContextLayer {
    /** Below this, the calls themselves are worth more than the room that they take. */
    private static final long MIN_TOKENS = 10_000;

    private static final int MAX_RECORD_LINES = 40;

    @Override
    public String name() {
        return "collapse";
    }

    @Override
    public Stage stage() {
        return Stage.TRIM;
    }

    @Override
    public List<Splice> propose(ContextView context) {
        List<List<Message>> stretches = stretches(context);
        long weight = 0;
        for (List<Message> stretch : stretches) {
            weight += weightOfCalls(stretch);
        }
        if (weight < Math.min(MIN_TOKENS, context.room() / 10)) {
            return List.of();
        }
        return stretches.stream()
                .filter(stretch -> weightOfCalls(stretch) > 2 * Tokens.of(recordOf(stretch)) + 100)
                .map(stretch -> collapse(stretch, context))
                .toList();
    }

    private static List<List<Message>> stretches(ContextView context) {
        Set<String> stale = new HashSet<>();
        for (Exchange exchange : Exchange.stale(context)) {
            if (exchange.standingNotes().isEmpty()
                    && exchange.message().content().size() == 1) {
                stale.add(exchange.message().id());
            }
        }
        List<Message> messages = context.messages();
        List<List<Message>> stretches = new ArrayList<>();
        int start = 0;
        while (start < messages.size()) {
            int end = start;
            for (int reply = pastThinking(end, messages);
                    isStaleStep(reply, messages, stale);
                    reply = pastThinking(end, messages)) {
                end = reply
                        + 1
                        + messages.get(reply).blocks(Block.ToolCall.class).size();
            }
            if (end > start) {
                stretches.add(messages.subList(start, end));
            }
            start = end + 1;
        }
        return stretches;
    }

    /** The thinking that an earlier rewrite carried goes with the step after it, or such notes would pile up. */
    private static int pastThinking(int index, List<Message> messages) {
        return index < messages.size() && Notes.THINKING.marks(messages.get(index)) ? index + 1 : index;
    }

    /** A reply with blocks of the provider's own, or one that continues another, is not taken apart. */
    private static boolean isStaleStep(int index, List<Message> messages, Set<String> staleResults) {
        if (index >= messages.size() || (index > 0 && messages.get(index - 1).role() == Role.ASSISTANT)) {
            return false;
        }
        Message reply = messages.get(index);
        int end = index + 1 + reply.blocks(Block.ToolCall.class).size();
        return end > index + 1
                && end <= messages.size()
                && reply.blocks(Block.Native.class).stream().allMatch(Block::isReasoning)
                && messages.subList(index + 1, end).stream().map(Message::id).allMatch(staleResults::contains);
    }

    private static long weightOfCalls(List<Message> stretch) {
        return Exchange.in(stretch).stream()
                .mapToLong(exchange -> Tokens.of(exchange.call()) + Tokens.of(exchange.result()))
                .sum();
    }

    private static Splice collapse(List<Message> stretch, ContextView context) {
        List<Block> prose = stretch.stream()
                .filter(message -> message.role() == Role.ASSISTANT)
                .flatMap(message -> message.blocks(Block.Text.class).stream())
                .map(Block.class::cast)
                .toList();
        Message record = Notes.RECORD.of("Calls that you made here, in brief:\n" + recordOf(stretch) + "\nIn full: "
                + context.archive(Transcript.of(stretch)));
        return new Splice(
                stretch.getFirst().id(),
                stretch.getLast().id(),
                List.of(new Message(stretch.getFirst().id(), Role.ASSISTANT, prose, false), record));
    }

    /** Lists each different call once, the latest last. */
    private static String recordOf(List<Message> stretch) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (Exchange exchange : Exchange.in(stretch)) {
            String label = CallLabel.of(exchange.call()) + (exchange.result().isError() ? " (failed)" : "");
            counts.put(label, requireNonNullElse(counts.remove(label), 0) + 1);
        }
        int leftOut = Math.max(0, counts.size() - MAX_RECORD_LINES);
        return counts.entrySet().stream()
                .skip(leftOut)
                .map(call -> "- " + call.getKey() + (call.getValue() > 1 ? " (" + call.getValue() + " times)" : ""))
                .collect(Collectors.joining("\n", leftOut > 0 ? "- " + leftOut + " earlier ones\n" : "", ""));
    }
}
