package dev.gyre.internal.compaction.layer;

import dev.gyre.internal.message.Tokens;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the places where a history can be cut without parting a call from its result. */
public final class Steps {
    private Steps() {}

    /** Returns the start of the shortest tail that has at least this many tokens, or 0. */
    public static int tailOfAtLeast(long tokens, List<Message> messages) {
        long tail = 0;
        for (int i = messages.size() - 1; i > 0; i--) {
            tail += Tokens.of(messages.get(i));
            if (tail >= tokens && startsAt(i, messages)) {
                return withNotesBefore(i, messages);
            }
        }
        return 0;
    }

    /** Returns the start of the longest tail that has at most this many tokens. That tail may be empty. */
    static int tailOfAtMost(long tokens, List<Message> messages) {
        int start = messages.size();
        long tail = 0;
        for (int i = messages.size() - 1; i >= 0; i--) {
            tail += Tokens.of(messages.get(i));
            if (tail > tokens) {
                break;
            } else if (startsAt(i, messages)) {
                start = withNotesBefore(i, messages);
            }
        }
        return start;
    }

    /** Returns the start of the last step or prompt, which the model is about to act on. */
    public static int last(List<Message> messages) {
        return tailOfAtLeast(0, messages);
    }

    /** Returns the calls that these messages make, by id. */
    static Map<String, Block.ToolCall> calls(List<Message> messages) {
        Map<String, Block.ToolCall> calls = new HashMap<>();
        for (Message message : messages) {
            for (Block.ToolCall call : message.blocks(Block.ToolCall.class)) {
                calls.put(call.id(), call);
            }
        }
        return calls;
    }

    /** A reply that follows a reply continues it. */
    private static boolean startsAt(int index, List<Message> messages) {
        Message message = messages.get(index);
        return message.isPrompt()
                || (message.role() == Role.ASSISTANT
                        && (index == 0 || messages.get(index - 1).role() != Role.ASSISTANT));
    }

    /** The notes before a prompt, such as the files that it mentions, belong to it. */
    private static int withNotesBefore(int index, List<Message> messages) {
        int start = index;
        while (messages.get(index).isPrompt() && start > 0 && Notes.isForeign(messages.get(start - 1))) {
            start--;
        }
        return start;
    }
}
