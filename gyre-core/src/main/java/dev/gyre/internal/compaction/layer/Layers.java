package dev.gyre.internal.compaction.layer;

import dev.gyre.compaction.ContextLayer;
import java.util.List;

/** The default layers, cheapest first. */
public final class Layers {
    public static final List<ContextLayer> DEFAULTS = List.of(
            new FoldLogs(), new SpillResults(), new StubResults(), new CollapseSteps(), new Summarise(), new Snip());

    private Layers() {}
}
