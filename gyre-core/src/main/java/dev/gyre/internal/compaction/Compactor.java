package dev.gyre.internal.compaction;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.compaction.ContextUsage;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.internal.compaction.layer.Layers;
import dev.gyre.internal.compaction.layer.Steps;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.journal.OutputFiles;
import dev.gyre.internal.message.Splicing;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.request.Halt;
import dev.gyre.internal.request.Requester;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.tool.ToolOutput;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Decides when one agent's context is made smaller during a turn: at entry, when that saves money, when the window is
 * full, and when the API has refused the prompt. All state that outlasts the turn is in the journal. For the turn's
 * thread, unless a method says otherwise.
 */
public final class Compactor {
    private static final long MIN_TRIMMED_TOKENS = 20_000;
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
    private Entry.@Nullable Prefix measuredPrefix;
    private long fixedTokens;

    /** Weighing a trim takes time in proportion to the context, so it waits until the context has grown to this. */
    private long nextWeighing;

    private boolean warned;

    public Compactor(Setup setup) {
        this.setup = setup;
        this.layers = List.copyOf(setup.layers().apply(Layers.DEFAULTS));
        this.settings = CompactionSettings.of(setup.settings(), layers);
        this.rewriter = new Rewriter(setup, layers, settings);
        this.breaker = new Breaker(setup.journal(), setup.clock());
    }

    /** Returns the most characters that one result may have: about a quarter of the usable window. Thread-safe. */
    public int resultLimit() {
        return Math.clamp(window().usable(), MIN_RESULT_CHARS, Integer.MAX_VALUE);
    }

    /** Sees each result before it is stored. A file that never counts as in view is always read whole. Thread-safe. */
    public ToolOutput admit(Call call, ToolOutput output) {
        return settings.isOn(CompactionSettings.DEDUPE) ? output : output.withContent(output.content());
    }

    /** Sheds what is due before a request. No call is open. */
    public void beforeRequest() {
        Window window = window();
        shedAtEntry(window, 1);
        long worthTrimming = fixedTokens() + settings.keepTokens() + MIN_TRIMMED_TOKENS;
        boolean expired = CacheAge.expiredBeforeRequest(setup, tokens() >= worthTrimming);
        if (tokens() >= worthTrimming && tokens() < window.threshold() && (expired || tokens() >= nextWeighing)) {
            trimIfItPays(window, expired);
            nextWeighing = tokens() + tokens() / 20;
        }
        warnIfNearlyFull(window);
        if (tokens() >= window.threshold()) {
            makeRoom(occasion(window, tokens(), null), false);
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
        long before = tokens();
        long refused = overflow.prompt() > 0 ? overflow.prompt() : Math.max(before, overflow.window());
        // Whatever the API names, or fails to name, this prompt did not fit.
        Window window =
                Window.of(Math.min(window().size(), refused), setup.requester().maxTokens(), settings);
        Draft.Occasion occasion = occasion(window, refused, null);
        shedAtEntry(window, occasion.scale());
        requireRoomForLastStep(occasion);
        if (occasion.size(conversation().messages()) >= occasion.ceiling()) {
            makeRoom(occasion, true);
        }
        return tokens() < before;
    }

    /** Summarises at the user's wish, and returns whether there was anything to summarise. */
    public boolean summarise(String focus) {
        Draft draft = new Draft(setup, occasion(window(), tokens(), focus));
        if (draft.firstUnseen() == 0 || conversation().prefix() == null) {
            return false;
        }
        rewriter.objectionToSummary(draft).ifPresent(reason -> {
            throw new GyreException("No summary was made: " + reason);
        });
        boolean made = rewriter.summarise(draft, window());
        breaker.succeeded();
        return made;
    }

    /** Snips at the user's wish, and returns whether anything went. */
    public boolean snip() {
        Draft draft = rewriter.apply(ContextLayer.Stage.SNIP, new Draft(setup, occasion(window(), tokens(), "")));
        return !draft.isEmpty() && rewriter.tryCommitForced(draft, window(), true);
    }

    /** Returns what fills the window. Thread-safe. */
    public ContextUsage usage() {
        return ContextReport.of(conversation(), setup.requester().model(), window(), settings.summarises(layers));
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

    private void shedAtEntry(Window window, double scale) {
        Draft draft = rewriter.apply(
                ContextLayer.Stage.ENTRY,
                new Draft(setup, new Draft.Occasion(window, fixedTokens(), scale, settings.keepTokens(), null)));
        if (!draft.isEmpty()) {
            Rates rates = Rates.of(setup.requester());
            rewriter.commitSaving(
                    draft,
                    Ledger.of(conversation(), rates, window),
                    Ledger.Effect.of(rates, tokens(), draft.shed(), draft.shed(), 0),
                    false);
        }
    }

    /** No draft is made unless the largest trim that there could be would be allowed. */
    private void trimIfItPays(Window window, boolean cacheExpired) {
        Rates rates = Rates.of(setup.requester());
        Ledger ledger = Ledger.of(conversation(), rates, window);
        double stake = settings.stake() * rates.spentOn(conversation().bill().usage());
        long leastKept = Math.min(settings.keepTokens(), window.threshold() / 4);
        if (!ledger.allows(effectOfTrim(tokens() - fixedTokens() - leastKept, rates, cacheExpired), stake)) {
            return;
        }
        Draft.Occasion occasion = occasion(window, tokens(), null);
        Draft draft = rewriter.apply(ContextLayer.Stage.TRIM, new Draft(setup, occasion));
        Ledger.Effect effect = effectOfTrim(Math.round(draft.shed() * occasion.scale()), rates, cacheExpired);
        if (effect.shed() >= MIN_TRIMMED_TOKENS && ledger.allows(effect, stake)) {
            rewriter.commitSaving(draft, ledger, effect, true);
        }
    }

    /** After a trim no message is read from the cache: the API finds only prefixes that ended near a breakpoint. */
    private Ledger.Effect effectOfTrim(long shed, Rates rates, boolean cacheExpired) {
        List<Message> messages = conversation().messages();
        long allMessages = tokens() - fixedTokens();
        long fresh = cacheExpired
                ? allMessages
                : Tokens.of(messages.subList(Splicing.firstUnseen(messages), messages.size()));
        return Ledger.Effect.of(rates, tokens(), shed, fresh, allMessages - shed);
    }

    /**
     * Tries the layers, cheapest first. A trim that is not enough is not made, so that the request for a summary still
     * finds the cache. If no summary comes about, nothing is dropped for as long as the context fits.
     */
    private void makeRoom(Draft.Occasion occasion, boolean refused) {
        if (!refused
                && (tokens() < occasion.ceiling()
                        || leastSize(occasion) >= occasion.window().size())) {
            return; // in the second case shedding could not help, and the API has the last word on an estimate
        }
        nextWeighing = 0;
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

    private void requireRoomForLastStep(Draft.Occasion occasion) {
        long fixed = occasion.size(List.of());
        long least = leastSize(occasion);
        if (least >= occasion.window().size()) {
            throw new Halt(
                    Result.Reason.PROMPT_TOO_LONG,
                    String.format(
                            Locale.ROOT,
                            "The prompt is too long for %s, whose window takes at most %,d tokens. %s: the system prompt and the tools take about %,d tokens, and the latest message about %,d.",
                            setup.requester().model().name(),
                            occasion.window().size(),
                            fixed > least - fixed
                                    ? "Shorten the instructions or offer fewer tools"
                                    : "Send less at once",
                            fixed,
                            least - fixed));
        }
    }

    private void warnIfNearlyFull(Window window) {
        boolean nearlyFull = tokens() >= window.warning();
        if (nearlyFull && !warned) {
            setup.events()
                    .accept(new Event.Warning(
                            "context_nearly_full",
                            String.format(
                                    Locale.ROOT,
                                    "The context has %,d tokens. It counts as full at %,d.",
                                    tokens(),
                                    window.threshold())));
        }
        warned = nearlyFull;
    }

    private Draft.Occasion occasion(Window window, long counted, @Nullable String focus) {
        long estimate = fixedTokens() + Tokens.of(conversation().messages());
        return new Draft.Occasion(
                window,
                fixedTokens(),
                (double) Math.max(1, counted) / Math.max(1, estimate),
                settings.keepTokens(),
                focus);
    }

    /** Returns the size of the context if all but its last step or prompt were shed. */
    private long leastSize(Draft.Occasion occasion) {
        List<Message> messages = conversation().messages();
        return occasion.size(messages.subList(Steps.last(messages), messages.size()));
    }

    @SuppressWarnings("ReferenceEquality") // comparing the content would take as long as measuring it
    private long fixedTokens() {
        Entry.Prefix prefix = conversation().prefix();
        if (prefix != null && prefix != measuredPrefix) {
            measuredPrefix = prefix;
            fixedTokens = prefix.tokens();
        }
        return fixedTokens;
    }

    private Window window() {
        return Window.of(
                conversation(), setup.requester().model(), setup.requester().maxTokens(), settings);
    }

    private long tokens() {
        return conversation().tokens();
    }
}
