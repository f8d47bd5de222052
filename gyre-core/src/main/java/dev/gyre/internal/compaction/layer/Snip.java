package dev.gyre.internal.compaction.layer;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.compaction.ContextView;
import dev.gyre.internal.message.Tokens;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.Splice;
import java.util.List;

/** Drops the oldest whole steps with no model call, until half is left. The user's words and the last summary stay. */
final class Snip implements ContextLayer {
    @Override
    public String name() {
        return "snip";
    }

    @Override
    public Stage stage() {
        return Stage.SNIP;
    }

    @Override
    public List<Splice> propose(ContextView context) {
        List<Message> messages = context.messages();
        List<Message> old =
                messages.subList(0, Handover.cut(context, Math.min(context.room(), Tokens.of(messages)) / 2));
        if (Tokens.of(old) <= Handover.promptBudget(context)
                && old.stream().noneMatch(message -> message.role() == Role.ASSISTANT)) {
            return List.of();
        }
        List<Message> summaries = old.stream()
                .filter(Notes.SUMMARY::marks)
                .filter(summary -> context.tokens(summary) <= context.room() / 5)
                .toList();
        return List.of(Handover.replacing(old, summaries, context));
    }
}
