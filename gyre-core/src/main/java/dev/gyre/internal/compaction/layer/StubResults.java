package dev.gyre.internal.compaction.layer;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.compaction.ContextView;
import dev.gyre.message.Block;
import dev.gyre.message.Splice;
import java.util.ArrayList;
import java.util.List;

/** Micro-compaction: an old result becomes a stub that says what it was and where it is. */
final class StubResults implements ContextLayer {
    @Override
    public String name() {
        return "micro";
    }

    @Override
    public Stage stage() {
        return Stage.TRIM;
    }

    @Override
    public List<Splice> propose(ContextView context) {
        List<Exchange> bulky =
                Exchange.stale(context).stream().filter(Exchange::isBulky).toList();
        return Exchange.rewriting(bulky, exchange -> stub(exchange, context));
    }

    private static List<Block> stub(Exchange exchange, ContextView context) {
        String text = exchange.result().text();
        boolean hadMedia = !exchange.result().content().stream().allMatch(Block.Text.class::isInstance);
        String where = (text.isBlank() ? "" : " Its text: " + context.archive(text) + ".")
                + (hadMedia ? " Repeat the call to see its image or document." : "");
        List<Block> content = new ArrayList<>(exchange.standingNotes());
        content.addFirst(Block.text("[Old " + exchange.call().name() + " result, removed to save room." + where + "]"));
        return content;
    }
}
