package dev.gyre.internal.compaction;

import dev.gyre.internal.compaction.layer.Notes;
import dev.gyre.internal.compaction.layer.Steps;
import dev.gyre.internal.message.Splicing;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.Splice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Carries the readable text of the model's latest thinking over a rewrite, which voids the signed blocks. */
final class WorkingNotes {
    private static final int MAX_CHARS = 8_000;

    private WorkingNotes() {}

    /** Returns the splices with a note added before the last step, or as they are if no readable thinking is lost. */
    static List<Splice> carry(List<Splice> splices, List<Message> messages, int firstChange, long room) {
        String thinking =
                latestThinking(messages.subList(firstChange, messages.size()), (int) Math.min(MAX_CHARS, room / 5));
        if (thinking.isEmpty()) {
            return splices;
        }
        Message note = Notes.THINKING.of(
                "The end of your own thinking so far, which is no longer shown in its place:\n" + thinking);
        int place = Steps.last(messages);
        List<Splice> carried = new ArrayList<>(splices);
        for (int i = 0; i < splices.size(); i++) {
            Splice splice = splices.get(i);
            if (covers(splice, place, messages)) {
                List<Message> replacement = new ArrayList<>(splice.replacement());
                boolean keepsReply = replacement.stream().anyMatch(message -> message.role() == Role.ASSISTANT);
                replacement.add(keepsReply ? 0 : replacement.size(), note);
                carried.set(i, new Splice(splice.firstId(), splice.lastId(), replacement));
                return carried;
            }
        }
        Message next = messages.get(place);
        carried.add(new Splice(next.id(), next.id(), List.of(note, next)));
        return carried;
    }

    private static boolean covers(Splice splice, int index, List<Message> messages) {
        return Splicing.indexOf(splice.lastId(), messages, index) >= 0
                && Splicing.indexOf(splice.firstId(), messages, index + 1) < 0;
    }

    private static String latestThinking(List<Message> messages, int limit) {
        Deque<String> thoughts = new ArrayDeque<>();
        int length = 0;
        for (int i = messages.size() - 1; i >= 0 && length < limit; i--) {
            for (Block.Thinking thinking :
                    messages.get(i).blocks(Block.Thinking.class).reversed()) {
                if (!thinking.text().isBlank()) {
                    thoughts.addFirst(thinking.text().strip());
                    length += thinking.text().length();
                }
            }
        }
        return Texts.tail(String.join("\n\n", thoughts), limit);
    }
}
