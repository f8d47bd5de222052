package dev.gyre.internal.message;

import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.Splice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A history after splices. The reasoning from the first change on is gone, as its signatures no longer hold.
 *
 * @param firstChange the index before which nothing differs
 * @param shed the ids of the messages that were changed or removed
 * @param growth the change in estimated tokens
 */
public record Splicing(List<Message> messages, int firstChange, Set<String> shed, long growth) {
    /** Applies the splices. One whose ends are not there, as after damage to a journal, is passed over. */
    public static Splicing of(List<Message> before, List<Splice> splices) {
        Map<String, Splice> byFirst = new HashMap<>();
        for (Splice splice : splices) {
            byFirst.put(splice.firstId(), splice);
        }
        List<Message> after = new ArrayList<>(before.size());
        Set<String> shed = new HashSet<>();
        int firstChange = before.size();
        int next = 0;
        while (next < before.size()) {
            Message message = before.get(next);
            Splice splice = byFirst.get(message.id());
            int last = splice == null ? -1 : indexOf(splice.lastId(), before, next);
            if (splice == null || last < 0) {
                add(next > firstChange ? withoutReasoning(message) : message, after);
                next++;
                continue;
            }
            firstChange = Math.min(firstChange, next);
            for (; next <= last; next++) {
                shed.add(before.get(next).id());
            }
            for (Message added : splice.replacement()) {
                add(withoutReasoning(added), after);
            }
        }
        long growth = Tokens.of(after.subList(firstChange, after.size()))
                - Tokens.of(before.subList(firstChange, before.size()));
        return new Splicing(after, firstChange, shed, growth);
    }

    public static Message withoutReasoning(Message message) {
        List<Block> rest = new ArrayList<>(message.content().size());
        for (Block block : message.content()) {
            if (!block.isReasoning()) {
                rest.add(block);
            }
        }
        return rest.size() == message.content().size() ? message : message.withContent(rest);
    }

    /** Returns the index of the first message after the model's last reply. */
    public static int firstUnseen(List<Message> messages) {
        int index = messages.size();
        while (index > 0 && messages.get(index - 1).role() != Role.ASSISTANT) {
            index--;
        }
        return index;
    }

    /** Returns where a message stands, at or after {@code from}, or -1. */
    public static int indexOf(String id, List<Message> messages, int from) {
        for (int i = from; i < messages.size(); i++) {
            if (messages.get(i).id().equals(id)) {
                return i;
            }
        }
        return -1;
    }

    private static void add(Message message, List<Message> messages) {
        if (!message.content().isEmpty()) {
            messages.add(message);
        }
    }
}
