package dev.gyre.internal.compaction.layer;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.compaction.ContextView;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.message.Splice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Makes the results of one reply share a budget. The largest go to a file, and leave their first lines behind. */
final class SpillResults implements ContextLayer {
    private static final long MAX_BUDGET = 100_000;
    private static final int PREVIEW_CHARS = 400;
    private static final int MIN_SPILLED_CHARS = 3 * PREVIEW_CHARS;

    @Override
    public String name() {
        return "spill";
    }

    @Override
    public Stage stage() {
        return Stage.ENTRY;
    }

    @Override
    public List<Splice> propose(ContextView context) {
        List<Exchange> unseen = Exchange.unseen(context);
        long excess = -Math.min(MAX_BUDGET, context.room() / 2);
        for (Exchange exchange : unseen) {
            excess += Tokens.of(exchange.result());
        }
        return excess <= 0
                ? List.of()
                : Exchange.rewriting(largest(unseen, excess), exchange -> spilled(exchange, context));
    }

    /** Of two that are equally large, the later goes first. */
    private static List<Exchange> largest(List<Exchange> exchanges, long excess) {
        List<Exchange> bySize = new ArrayList<>(exchanges);
        bySize.sort(Comparator.comparingInt(exchange -> exchange.result().text().length()));
        List<Exchange> chosen = new ArrayList<>();
        long left = excess;
        for (Exchange exchange : bySize.reversed()) {
            String text = exchange.result().text();
            if (left > 0 && text.length() >= MIN_SPILLED_CHARS) {
                chosen.add(exchange);
                left -= Tokens.of(text.substring(2 * PREVIEW_CHARS));
            }
        }
        return chosen;
    }

    private static List<Block> spilled(Exchange exchange, ContextView context) {
        String text = exchange.result().text();
        List<Block> content = new ArrayList<>(exchange.result().content());
        content.removeIf(Block.Text.class::isInstance);
        content.addFirst(Block.text(Texts.head(text, PREVIEW_CHARS)
                + "…\n[This step's results were too large to show at once. Ask for less at a time, or read "
                + context.archive(text) + "]"));
        content.addAll(exchange.standingNotes());
        return content;
    }
}
