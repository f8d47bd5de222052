package dev.gyre.internal.loop;

import dev.gyre.event.Event;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.request.Halt;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.Splice;
import dev.gyre.model.ModelException;
import java.util.ArrayList;
import java.util.List;

/** Mends a history that the API refused, for good, so that later turns do not fail on it again. One per request. */
final class Repair {
    private static final int MAX_REPAIRS = 8;
    private static final Block MEDIA_REMOVED =
            Block.text("[An image or document was removed here: the model's API refused it.]");

    private final Scope scope;
    private int repairs;

    Repair(Scope scope) {
        this.scope = scope;
    }

    /** Changes the history so that the request is worth sending again, or else ends the turn. */
    void orHalt(ModelException failure) {
        boolean mended = repairs++ < MAX_REPAIRS
                && switch (failure.kind()) {
                    case PROMPT_TOO_LONG -> scope.compactor().shrink(failure.overflow());
                    case REASONING_REJECTED -> dropReasoning(failure);
                    case MEDIA_REJECTED -> removeMedia(failure);
                    default -> false;
                };
        if (!mended) {
            throw Halt.after(failure);
        }
    }

    private boolean dropReasoning(ModelException failure) {
        if (scope.conversation().messages().stream()
                .flatMap(message -> message.content().stream())
                .noneMatch(Block::isReasoning)) {
            return false;
        }
        scope.journal().append(new Entry.ReasoningDropped("rejected"));
        scope.emit(new Event.Warning(
                "reasoning_dropped", "The model's earlier thinking was dropped. " + failure.getMessage()));
        return true;
    }

    /** Removes the media that the model has not answered yet, which is the likely culprit; if there is none, all. */
    private boolean removeMedia(ModelException failure) {
        List<Splice> splices = new ArrayList<>();
        for (Message message : scope.conversation().messages().reversed()) {
            if (message.role() == Role.ASSISTANT && !splices.isEmpty() && repairs == 1) {
                break;
            }
            List<Block> rest = withoutMedia(message.content());
            if (!rest.equals(message.content())) {
                splices.add(Splice.replacing(message.withContent(rest)));
            }
        }
        if (splices.isEmpty()) {
            return false;
        }
        scope.journal().append(new Entry.Rewritten("media", false, false, splices));
        scope.emit(new Event.Warning(
                "media_removed", "An image or document was replaced by a note. " + failure.getMessage()));
        return true;
    }

    private static List<Block> withoutMedia(List<Block> blocks) {
        return blocks.stream()
                .map(block -> switch (block) {
                    case Block.Image image -> MEDIA_REMOVED;
                    case Block.Document document -> MEDIA_REMOVED;
                    case Block.ToolResult result ->
                        new Block.ToolResult(result.callId(), withoutMedia(result.content()), result.isError());
                    default -> block;
                })
                .toList();
    }
}
