package dev.gyre.internal.compaction;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.request.Halt;
import dev.gyre.internal.request.Requester;
import dev.gyre.internal.support.StateKeys;
import dev.gyre.internal.support.Texts;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelOptions;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Runs layers on drafts, and commits drafts with the book-keeping that each kind needs. It never decides when. */
final class Rewriter {

    private final Compactor.Setup setup;
    private final List<ContextLayer> layers;
    private final CompactionSettings settings;
    private final Set<String> warned = new HashSet<>();

    Rewriter(Compactor.Setup setup, List<ContextLayer> layers, CompactionSettings settings) {
        this.setup = setup;
        this.layers = layers;
        this.settings = settings;
    }

    /** Applies the layers of a stage that needs no summary. One that fails is passed over. */
    Draft apply(ContextLayer.Stage stage, Draft draft) {
        for (ContextLayer layer : layers) {
            try {
                if (takesPart(layer, stage, draft)) {
                    draft.apply(layer);
                }
            } catch (Halt halt) {
                throw halt;
            } catch (ModelException | RuntimeException failure) {
                warnOnce("The context layer " + layer.name() + " was passed over. " + Texts.describe(failure));
            }
        }
        return draft;
    }

    /** Asks the extensions, and returns their reason not to make a summary if they have one. */
    Optional<String> objectionToSummary(Draft draft) {
        return setup.cancellation()
                .interruptibly(() -> setup.extensions().beforeSummary(draft.manual(), draft.focus()));
    }

    /**
     * Makes and commits a summary, and returns whether there was anything to summarise.
     *
     * @throws GyreException if it failed; the history is then unchanged
     */
    boolean summarise(Draft draft, Window window) {
        setup.events().accept(new Event.Status(Event.Activity.COMPACTING));
        try {
            for (ContextLayer layer : layers) {
                if (draft.isEmpty() && takesPart(layer, ContextLayer.Stage.SUMMARY, draft)) {
                    draft.apply(layer);
                }
            }
            if (draft.isEmpty()) {
                return false;
            } else if (draft.shed() <= 0 && !draft.manual()) {
                throw new GyreException("It was no shorter than what it would replace.");
            }
            commitForced(draft, window, true);
        } catch (Halt halt) {
            throw halt;
        } catch (ModelException | IOException | RuntimeException failure) {
            String cause = failure instanceof ModelException ? failure.getMessage() : Texts.describe(failure);
            throw new GyreException("The summary failed, and the history is unchanged. " + cause, failure);
        }
        setup.cancellation().interruptibly(() -> {
            setup.extensions().afterSummary(draft.manual(), draft.lastAnswer());
            return draft;
        });
        return true;
    }

    /** Commits a draft that the window or the user has forced, and returns whether it could be stored. */
    boolean tryCommitForced(Draft draft, Window window, boolean boundary) {
        try {
            commitForced(draft, window, boundary);
            return true;
        } catch (IOException failure) {
            warnOfArchive(failure);
            return false;
        }
    }

    /** Commits a draft that saves money. */
    void commitSaving(Draft draft, Ledger ledger, Ledger.Effect effect, boolean seen) {
        try {
            commit(draft, seen);
            ledger.add(effect, setup.journal());
        } catch (IOException failure) {
            warnOfArchive(failure);
        }
    }

    private void commitForced(Draft draft, Window window, boolean boundary) throws IOException {
        Ledger ledger = Ledger.of(setup.journal().conversation(), Rates.of(setup.requester()), window);
        commit(draft, true);
        ledger.restart(setup.journal());
        if (boundary) {
            long boundaries = setup.journal()
                    .conversation()
                    .recall(StateKeys.BOUNDARIES)
                    .map(JsonNode::longValue)
                    .orElse(0L);
            remember(StateKeys.BOUNDARIES, boundaries + 1);
        }
    }

    /** The API counts a task's tokens from the history that it is sent, so it must be told of those that have left. */
    private void commit(Draft draft, boolean seen) throws IOException {
        long before = setup.journal().conversation().tokens();
        draft.commit();
        ModelOptions.TaskBudget task = setup.requester().options().taskBudget();
        if (seen && task != null) {
            long shed = Math.max(0, before - setup.journal().conversation().tokens());
            remember(
                    Requester.TASK_BUDGET_LEFT, Math.max(0, requireNonNullElse(task.remaining(), task.total()) - shed));
        }
    }

    /** What the user asks for by name runs even if its automatic form is off. */
    private boolean takesPart(ContextLayer layer, ContextLayer.Stage stage, Draft draft) {
        return layer.stage() == stage && (draft.manual() || settings.isOn(layer.name()));
    }

    private void remember(String key, long value) {
        setup.journal().append(new Entry.Remembered(key, JsonNodeFactory.instance.numberNode(value)));
    }

    private void warnOfArchive(IOException failure) {
        warnOnce("Nothing was shed, because it could not be saved. " + Texts.describe(failure));
    }

    private void warnOnce(String message) {
        if (warned.add(message)) {
            setup.events().accept(new Event.Warning("compaction_layer", message));
        }
    }
}
