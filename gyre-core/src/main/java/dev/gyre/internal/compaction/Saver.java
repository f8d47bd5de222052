package dev.gyre.internal.compaction;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.message.Splicing;
import dev.gyre.internal.message.Tokens;
import dev.gyre.message.Message;
import java.util.List;

/** Sheds context where that lowers the bill, though the window still has room. For the turn's thread. */
final class Saver {
    private static final long MIN_TRIMMED_TOKENS = 20_000;

    private final Compactor.Setup setup;
    private final CompactionSettings settings;
    private final Gauge gauge;
    private final Rewriter rewriter;

    /** Weighing a trim takes time in proportion to the context, so it waits until the context has grown to this. */
    private long nextWeighing;

    Saver(Compactor.Setup setup, CompactionSettings settings, Gauge gauge, Rewriter rewriter) {
        this.setup = setup;
        this.settings = settings;
        this.gauge = gauge;
        this.rewriter = rewriter;
    }

    /**
     * Shortens what the model has not seen yet. That always pays, as none of it is in the cache.
     *
     * @param scale the API's tokens for each estimated one
     */
    void shedAtEntry(Window window, double scale) {
        Draft.Occasion occasion = new Draft.Occasion(window, gauge.fixedTokens(), scale, settings.keepTokens(), null);
        Draft draft = rewriter.apply(ContextLayer.Stage.ENTRY, new Draft(setup, occasion));
        if (!draft.isEmpty()) {
            Rates rates = Rates.of(setup.requester());
            Ledger.Effect effect = Ledger.Effect.of(rates, gauge.tokens(), draft.shed(), draft.shed(), 0);
            rewriter.commitSaving(draft, Ledger.of(conversation(), rates, window), effect, false);
        }
    }

    /** Trims older steps, if the {@link Ledger} allows it. Call it before each request. */
    void trimIfItPays(Window window) {
        boolean large = gauge.tokens() >= gauge.fixedTokens() + settings.keepTokens() + MIN_TRIMMED_TOKENS;
        boolean cacheExpired = CacheAge.expiredBeforeRequest(setup, large);
        if (large && gauge.tokens() < window.threshold() && (cacheExpired || gauge.tokens() >= nextWeighing)) {
            weighTrim(window, cacheExpired);
            nextWeighing = gauge.tokens() + gauge.tokens() / 20;
        }
    }

    /** Has the next request weigh a trim again, since the context is about to be rewritten. */
    void reset() {
        nextWeighing = 0;
    }

    /** No draft is made unless the largest trim that there could be would be allowed. */
    private void weighTrim(Window window, boolean cacheExpired) {
        Rates rates = Rates.of(setup.requester());
        Ledger ledger = Ledger.of(conversation(), rates, window);
        double stake = settings.stake() * rates.spentOn(conversation().bill().usage());
        long largest = gauge.tokens() - gauge.fixedTokens() - Math.min(settings.keepTokens(), window.threshold() / 4);
        if (!ledger.allows(effectOfTrim(largest, rates, cacheExpired), stake)) {
            return;
        }
        Draft.Occasion occasion = gauge.occasion(window, gauge.tokens(), null);
        Draft draft = rewriter.apply(ContextLayer.Stage.TRIM, new Draft(setup, occasion));
        Ledger.Effect effect = effectOfTrim(Math.round(draft.shed() * occasion.scale()), rates, cacheExpired);
        if (effect.shed() >= MIN_TRIMMED_TOKENS && ledger.allows(effect, stake)) {
            rewriter.commitSaving(draft, ledger, effect, true);
        }
    }

    /** After a trim no message is read from the cache: the API finds only prefixes that ended near a breakpoint. */
    private Ledger.Effect effectOfTrim(long shed, Rates rates, boolean cacheExpired) {
        List<Message> messages = conversation().messages();
        long allMessages = gauge.tokens() - gauge.fixedTokens();
        long fresh = cacheExpired
                ? allMessages
                : Tokens.of(messages.subList(Splicing.firstUnseen(messages), messages.size()));
        return Ledger.Effect.of(rates, gauge.tokens(), shed, fresh, allMessages - shed);
    }

    private Conversation conversation() {
        return setup.journal().conversation();
    }
}
