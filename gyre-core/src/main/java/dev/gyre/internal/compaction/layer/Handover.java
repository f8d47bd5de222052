package dev.gyre.internal.compaction.layer;

import dev.gyre.compaction.ContextView;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.support.StateKeys;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Splice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What takes the place of the steps before a boundary: the user's words, a summary, and the state of the work. */
final class Handover {
    private static final long MAX_PROMPT_TOKENS = 20_000;
    private static final long MIN_CUT_PROMPT_TOKENS = 200;

    private Handover() {}

    /** Returns where the kept tail begins. Unless the user asked, the model is about to act on the last step. */
    static int cut(ContextView context, long keptTokens) {
        int cut = Steps.tailOfAtMost(keptTokens, context.messages());
        return context.manual() ? cut : Math.min(cut, Steps.last(context.messages()));
    }

    /** Returns the most that the user's words take of a handover. */
    static long promptBudget(ContextView context) {
        return Math.min(MAX_PROMPT_TOKENS, context.room() / 5);
    }

    /** Replaces the oldest messages. They stay readable in the archive. */
    static Splice replacing(List<Message> old, List<Message> summaries, ContextView context) {
        List<Message> replacement = new ArrayList<>();
        replacement.add(
                Notes.OPENING.of(
                        "Earlier steps of this conversation were removed to make room. What the user wrote in them follows, in order."));
        replacement.addAll(usersWords(old, context));
        replacement.addAll(summaries);
        replacement.add(
                Notes.STATE.of(
                        "The removed steps: " + context.archive(Transcript.of(old)) + state(context)
                                + "\nRead a file again before you rely on its content. Go on from where the work stands, and do not redo what is done."));
        return new Splice(old.getFirst().id(), old.getLast().id(), replacement);
    }

    /** The latest prompt has the first claim on the budget, then the first, which set the task, then the newer ones. */
    private static List<Message> usersWords(List<Message> old, ContextView context) {
        List<Message> prompts = old.stream().filter(Message::isPrompt).toList();
        List<Integer> claims = new ArrayList<>(
                IntStream.range(0, prompts.size()).boxed().toList().reversed());
        if (claims.size() > 2) {
            claims.add(1, claims.removeLast());
        }
        Map<Integer, Message> kept = new TreeMap<>();
        long left = promptBudget(context);
        for (int index : claims) {
            Message prompt = prompts.get(index);
            if (context.tokens(prompt) <= left || left >= MIN_CUT_PROMPT_TOKENS) {
                Message fitted = context.tokens(prompt) <= left ? prompt : cutDown(prompt, left);
                kept.put(index, fitted);
                left -= context.tokens(fitted);
            }
        }
        return List.copyOf(kept.values());
    }

    /** Leaves out attachments, and if that is not enough, the middle. Half of the budget stays for other prompts. */
    private static Message cutDown(Message prompt, long tokens) {
        String text = prompt.text().isBlank() ? "(an attachment)" : prompt.text();
        long size = Tokens.of(text);
        return prompt.withContent(List.of(
                Block.text(size <= tokens ? text : Transcript.ends(text, (int) (text.length() * tokens / size / 2)))));
    }

    private static String state(ContextView context) {
        StringBuilder state = new StringBuilder();
        context.recall(StateKeys.TODOS).filter(todos -> !todos.isEmpty()).ifPresent(todos -> {
            state.append("\nYour task list:");
            todos.forEach(todo -> state.append("\n- [" + todo.path("status").asString("") + "] "
                    + todo.path("content").asString("")));
        });
        context.recall(StateKeys.DATE).ifPresent(date -> state.append("\nThe date is " + date.asString("") + "."));
        context.recall(StateKeys.FOLDER)
                .ifPresent(folder -> state.append("\nThe project is in " + folder.asString("") + "."));
        if (context.recall(StateKeys.PLAN_MODE)
                .filter(plans -> plans.asString("").equals("true"))
                .isPresent()) {
            state.append("\nPlan mode is still on: change nothing, and present your plan with ExitPlanMode.");
        }
        return state.toString();
    }
}
