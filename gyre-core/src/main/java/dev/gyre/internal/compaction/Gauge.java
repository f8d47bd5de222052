package dev.gyre.internal.compaction;

import dev.gyre.event.Result;
import dev.gyre.internal.compaction.layer.Steps;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.request.Halt;
import dev.gyre.message.Message;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Measures one agent's context against its model's window. For the turn's thread, unless a method says otherwise. */
final class Gauge {
    private final Compactor.Setup setup;
    private final CompactionSettings settings;
    private Entry.@Nullable Prefix measuredPrefix;
    private long fixedTokens;

    Gauge(Compactor.Setup setup, CompactionSettings settings) {
        this.setup = setup;
        this.settings = settings;
    }

    /** Thread-safe. */
    Window window() {
        return Window.of(
                conversation(), setup.requester().model(), setup.requester().maxTokens(), settings);
    }

    /** Returns the size of the context: the API's last count, and an estimate for what is new. */
    long tokens() {
        return conversation().tokens();
    }

    /** Returns the estimated size of the system prompt and the tools, which no layer can shed. */
    @SuppressWarnings("ReferenceEquality") // comparing the content would take as long as measuring it
    long fixedTokens() {
        Entry.Prefix prefix = conversation().prefix();
        if (prefix != null && prefix != measuredPrefix) {
            measuredPrefix = prefix;
            fixedTokens = prefix.tokens();
        }
        return fixedTokens;
    }

    /**
     * Describes the context as it stands, for a draft.
     *
     * @param counted its size as the API counts it, by which all estimates are scaled
     * @param focus of a compaction that the user asked for, or else null
     */
    Draft.Occasion occasion(Window window, long counted, @Nullable String focus) {
        long estimate = fixedTokens() + Tokens.of(conversation().messages());
        double scale = (double) Math.max(1, counted) / Math.max(1, estimate);
        return new Draft.Occasion(window, fixedTokens(), scale, settings.keepTokens(), focus);
    }

    /** Returns the size of the context if all but its last step or prompt were shed. */
    long leastSize(Draft.Occasion occasion) {
        List<Message> messages = conversation().messages();
        return occasion.size(messages.subList(Steps.last(messages), messages.size()));
    }

    /** Ends the turn if even the {@link #leastSize} does not fit, and says which part is too large. */
    void requireRoomForLastStep(Draft.Occasion occasion) {
        long fixed = occasion.size(List.of());
        long latest = leastSize(occasion) - fixed;
        if (fixed + latest >= occasion.window().size()) {
            String message = String.format(
                    Locale.ROOT,
                    "The prompt is too long for %s, whose window takes at most %,d tokens. %s: the system prompt and"
                            + " the tools take about %,d tokens, and the latest message about %,d.",
                    setup.requester().model().name(),
                    occasion.window().size(),
                    fixed > latest ? "Shorten the instructions or offer fewer tools" : "Send less at once",
                    fixed,
                    latest);
            throw new Halt(Result.Reason.PROMPT_TOO_LONG, message);
        }
    }

    private Conversation conversation() {
        return setup.journal().conversation();
    }
}
