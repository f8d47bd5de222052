package dev.gyre.internal.compaction;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.compaction.ContextUsage;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.Extension;
import dev.gyre.internal.compaction.layer.Layers;
import dev.gyre.internal.compaction.layer.Steps;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.journal.OutputFiles;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.request.Halt;
import dev.gyre.internal.request.Requester;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.tool.ToolOutput;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/**
 * Decides when one agent's context is made smaller during a turn: when the window is full, when the API has refused
 * the prompt, and when the user asks. {@link Saver} decides the same for the sake of the bill. All state that outlasts
 * the turn is in the journal. For the turn's thread, unless a method says otherwise.
 */
public final class Compactor {

    private static final int MIN_RESULT_CHARS = 2_000;

    /**
     * What compaction works with.
     *
     * @param settings the merged settings
     * @param layers turns the default layers into the host's
     */
    public record Setup(
            Journal journal,
            Requester requester,
            OutputFiles outputs,
            Extension extensions,
            Consumer<Event> events,
            Cancellation cancellation,
            JsonNode settings,
            Clock clock,
            UnaryOperator<List<ContextLayer>> layers) {}

    private final Setup setup;
    private final List<ContextLayer> layers;
    private final CompactionSettings settings;
    private final Rewriter rewriter;
    private final Breaker breaker;
    private final Gauge gauge;
    private final Saver saver;

    private boolean warned;

    public Compactor(Setup setup) {
        this.setup = setup;
        this.layers = List.copyOf(setup.layers().apply(Layers.DEFAULTS));
        this.settings = CompactionSettings.of(setup.settings(), layers);
        this.rewriter = new Rewriter(setup, layers, settings);
        this.breaker = new Breaker(setup.journal(), setup.clock());
        this.gauge = new Gauge(setup, settings);
        this.saver = new Saver(setup, settings, gauge, rewriter);
    }

    /** Returns the most characters that one result may have: about a quarter of the usable window. Thread-safe. */
    public int resultLimit() {
        return Math.clamp(gauge.window().usable(), MIN_RESULT_CHARS, Integer.MAX_VALUE);
    }

    /** Sees each result before it is stored. A file that never counts as in view is always read whole. Thread-safe. */
    public ToolOutput admit(ToolOutput output) {
        return settings.isOn(CompactionSettings.DEDUPE) ? output : output.withContent(output.content());
    }

    /** Sheds what is due before a request. No call is open. */
    public void beforeRequest() {
        Window window = gauge.window();
        saver.shedAtEntry(window, 1);
        saver.trimIfItPays(window);
        warnIfNearlyFull(window);
        if (gauge.tokens() >= window.threshold()) {
            makeRoom(gauge.occasion(window, gauge.tokens(), null), false);
        }
    }

    /**
     * Shrinks the context after the API found it too long, and returns whether another try is worth it.
     *
     * @throws Halt if what cannot be shed is too large by itself; the older history is then left alone
     */
    public boolean shrink(ModelException.Overflow overflow) {
        if (!settings.isOn(CompactionSettings.REACTIVE)) {
            return false;
        }
        Window.learn(setup.journal(), setup.requester().model(), overflow);
        long before = gauge.tokens();
        long refused = overflow.prompt() > 0 ? overflow.prompt() : Math.max(before, overflow.window());
        // Whatever the API names, or fails to name, this prompt did not fit.
        Window window = Window.of(
                Math.min(gauge.window().size(), refused), setup.requester().maxTokens(), settings);
        Draft.Occasion occasion = gauge.occasion(window, refused, null);
        saver.shedAtEntry(window, occasion.scale());
        gauge.requireRoomForLastStep(occasion);
        if (occasion.size(conversation().messages()) >= occasion.ceiling()) {
            makeRoom(occasion, true);
        }
        return gauge.tokens() < before;
    }

    /** Summarises at the user's wish, and returns whether there was anything to summarise. */
    public boolean summarise(String focus) {
        Draft draft = new Draft(setup, gauge.occasion(gauge.window(), gauge.tokens(), focus));
        if (draft.firstUnseen() == 0 || conversation().prefix() == null) {
            return false;
        }
        rewriter.objectionToSummary(draft).ifPresent(reason -> {
            throw new GyreException("No summary was made: " + reason);
        });
        boolean made = rewriter.summarise(draft, gauge.window());
        breaker.succeeded();
        return made;
    }

    /** Snips at the user's wish, and returns whether anything went. */
    public boolean snip() {
        Draft draft = rewriter.apply(
                ContextLayer.Stage.SNIP, new Draft(setup, gauge.occasion(gauge.window(), gauge.tokens(), "")));
        return !draft.isEmpty() && rewriter.tryCommitForced(draft, gauge.window(), true);
    }

    /** Returns what fills the window. Thread-safe. */
    public ContextUsage usage() {
        return ContextReport.of(conversation(), setup.requester().model(), gauge.window(), settings.summarises(layers));
    }

    /** Returns what fills the window while no turn need be running. */
    public static ContextUsage usage(
            Conversation conversation,
            ModelInfo model,
            int maxTokens,
            JsonNode merged,
            UnaryOperator<List<ContextLayer>> hostLayers) {
        List<ContextLayer> layers = hostLayers.apply(Layers.DEFAULTS);
        CompactionSettings settings = CompactionSettings.of(merged, layers);
        Window window = Window.of(conversation, model, Math.min(maxTokens, model.maxOutput()), settings);
        return ContextReport.of(conversation, model, window, settings.summarises(layers));
    }

    private Conversation conversation() {
        return setup.journal().conversation();
    }

    /**
     * Tries the layers, cheapest first. A trim that is not enough is not made, so that the request for a summary still
     * finds the cache. If no summary comes about, nothing is dropped for as long as the context fits.
     */
    private void makeRoom(Draft.Occasion occasion, boolean refused) {
        if (!refused
                && (gauge.tokens() < occasion.ceiling()
                        || gauge.leastSize(occasion) >= occasion.window().size())) {
            return; // in the second case shedding could not help, and the API has the last word on an estimate
        }
        saver.reset();
        Window window = occasion.window();
        Draft trimmed = rewriter.apply(ContextLayer.Stage.TRIM, new Draft(setup, occasion));
        if (!trimmed.isEmpty() && Tokens.of(trimmed.messages()) <= trimmed.room() * 2 / 3) {
            rewriter.tryCommitForced(trimmed, window, false);
            return;
        }
        boolean summarised = trySummary(occasion);
        long size = occasion.size(conversation().messages());
        boolean mustDrop =
                size >= Math.max(window.usable(), occasion.ceiling()) || (!summarised && (refused || breaker.isOpen()));
        if (mustDrop) {
            dropOldest(summarised ? new Draft(setup, occasion) : trimmed, window);
        }
    }

    private void dropOldest(Draft draft, Window window) {
        long trimmed = draft.shed();
        if (draft.isEmpty() || Tokens.of(draft.messages()) > draft.room() * 5 / 6) {
            rewriter.apply(ContextLayer.Stage.SNIP, draft);
        }
        if (draft.shed() > 0) {
            rewriter.tryCommitForced(draft, window, draft.shed() != trimmed);
        }
    }

    /** No summary is asked for where it could not help: if the fixed prompt or the last step is what takes the room. */
    private boolean trySummary(Draft.Occasion occasion) {
        Draft draft = new Draft(setup, occasion);
        long older = Tokens.of(draft.messages().subList(0, Steps.last(draft.messages())));
        if (occasion.isCrowded()
                || older < draft.room() / 2
                || !settings.summarises(layers)
                || breaker.isOpen()
                || rewriter.objectionToSummary(draft).isPresent()) {
            return false;
        }
        try {
            boolean made = rewriter.summarise(draft, occasion.window());
            breaker.succeeded();
            return made;
        } catch (GyreException failure) {
            breaker.failed();
            String outlook = breaker.isOpen()
                    ? " After " + Breaker.MAX_FAILURES + " failures in a row, the oldest steps are dropped instead."
                    : "";
            setup.events().accept(new Event.Warning("compaction_failed", failure.getMessage() + outlook));
            return false;
        }
    }

    private void warnIfNearlyFull(Window window) {
        boolean nearlyFull = gauge.tokens() >= window.warning();
        if (nearlyFull && !warned) {
            String message = String.format(
                    Locale.ROOT,
                    "The context has %,d tokens. It counts as full at %,d.",
                    gauge.tokens(),
                    window.threshold());
            setup.events().accept(new Event.Warning("context_nearly_full", message));
        }
        warned = nearlyFull;
    }
}
