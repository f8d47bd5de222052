package dev.gyre.internal.compaction;

import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import tools.jackson.databind.JsonNode;

/**
 * What the layers have saved so far, against sending everything.
 *
 * <p>A trim makes every later request cheaper, but the next one dearer, as the cache must be written anew. Nobody
 * knows whether the task ends right after it. So a trim is made only if what has been saved already covers that one
 * request, and the bill never rises above the one without these layers, wherever the task stops.
 *
 * @param absent the tokens that the context would have in addition
 * @param saved in the unit of {@link Rates}
 * @param replies how many the history held when this was stored; each later one has saved reading what is absent
 */
record Ledger(long absent, double saved, int replies) {
    private static final String KEY = "compaction.ledger";

    /** A trim must pay for itself within this many requests. Sooner, and too little is shed for each cache write. */
    private static final int PAYBACK_REQUESTS = 20;

    /** Savings and costs are estimates, so a cost must be covered with this much to spare. */
    private static final double MARGIN = 1.5;

    /**
     * The effect of a rewrite on the bill.
     *
     * @param now what it saves on the next request; negative if it costs
     * @param later what it saves on each request after that
     */
    record Effect(long shed, double now, double later) {
        /** Takes the size of the context, and its tokens that are not in the cache before and after the rewrite. */
        static Effect of(Rates rates, long tokens, long shed, long freshBefore, long freshAfter) {
            return new Effect(
                    shed,
                    rates.of(tokens, freshBefore) - rates.of(tokens - shed, freshAfter),
                    rates.of(tokens, 0) - rates.of(tokens - shed, 0));
        }
    }

    /** Returns the ledger as of now. Past the threshold, a context with nothing shed would have been summarised. */
    static Ledger of(Conversation conversation, Rates rates, Window window) {
        JsonNode stored = conversation.recall(KEY).orElseGet(Json::object);
        int replies = repliesIn(conversation);
        long absent = stored.path("absent").asLong(0);
        if (conversation.tokens() + absent > window.threshold()) {
            absent = 0;
        }
        // The first request after a rewrite was counted with it.
        int requests = Math.max(0, replies - stored.path("replies").asInt(0) - 1);
        return new Ledger(absent, stored.path("saved").asDouble(0) + rates.of(1, 0) * absent * requests, replies);
    }

    boolean allows(Effect effect, double stake) {
        double cost = -effect.now();
        return cost <= effect.later() * PAYBACK_REQUESTS && cost * MARGIN <= Math.max(0, saved + stake);
    }

    /** Stores the ledger after a rewrite that saves money. */
    void add(Effect effect, Journal journal) {
        store(absent + effect.shed(), saved + effect.now(), journal);
    }

    /** Stores the ledger after a rewrite that the window forced, as it would have without the cheaper layers. */
    void restart(Journal journal) {
        store(0, saved, journal);
    }

    private static void store(long absent, double saved, Journal journal) {
        journal.append(new Entry.Remembered(
                KEY,
                Json.object()
                        .put("absent", absent)
                        .put("saved", Math.round(saved))
                        .put("replies", repliesIn(journal.conversation()))));
    }

    private static int repliesIn(Conversation conversation) {
        int replies = 0;
        for (Message message : conversation.messages()) {
            replies += message.role() == Role.ASSISTANT ? 1 : 0;
        }
        return replies;
    }
}
