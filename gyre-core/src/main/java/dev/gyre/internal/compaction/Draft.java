package dev.gyre.internal.compaction;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.compaction.ContextLayer;
import dev.gyre.compaction.ContextView;
import dev.gyre.event.Result;
import dev.gyre.internal.compaction.layer.Steps;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.message.Splicing;
import dev.gyre.internal.message.Tokens;
import dev.gyre.internal.request.Halt;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Splice;
import dev.gyre.model.ModelException;
import dev.gyre.model.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A history with the proposals of some layers applied, of which the journal knows nothing yet. */
final class Draft implements ContextView {
    private static final int MIN_ROOM = 500;
    private static final int MIN_REPLY_TOKENS = 1_024;

    /**
     * Why a draft is made.
     *
     * @param fixed the estimated tokens of the system prompt and the tools
     * @param scale the API's tokens for each estimated one
     * @param focus of a compaction that the user asked for, or else null
     */
    record Occasion(
            Window window,
            long fixed,
            double scale,
            long keepTokens,
            @Nullable String focus) {
        Occasion in(Window other) {
            return new Occasion(other, fixed, scale, keepTokens, focus);
        }

        /** Returns the size of a prompt with these messages, as the API would count it. */
        long size(List<Message> messages) {
            return Math.round((fixed + Tokens.of(messages)) * scale);
        }

        long ceiling() {
            return window.ceiling(fixed * scale);
        }

        boolean isCrowded() {
            return window.isCrowdedBy(fixed * scale);
        }
    }

    private final Compactor.Setup setup;
    private final Archive archive;
    private final List<Entry.Rewritten> rewrites = new ArrayList<>(0);
    private Occasion occasion;
    private List<Message> messages;
    private long shed;
    private boolean carriesThinking;
    private String lastAnswer = "";

    Draft(Compactor.Setup setup, Occasion occasion) {
        this.setup = setup;
        this.occasion = occasion;
        this.archive = new Archive(setup.outputs());
        this.messages = setup.journal().conversation().messages();
    }

    /**
     * Applies what a layer proposes, and returns whether it proposed anything.
     *
     * @throws GyreException if the proposal breaks a rule; the draft is then unchanged
     */
    boolean apply(ContextLayer layer) throws ModelException {
        List<Splice> proposal = layer.propose(this);
        if (proposal.isEmpty()) {
            return false;
        }
        Splicing result = Proposals.check(proposal, messages, layer.stage());
        List<Splice> splices =
                carriesThinking ? proposal : WorkingNotes.carry(proposal, messages, result.firstChange(), room());
        if (!splices.equals(proposal)) {
            carriesThinking = true;
            result = Splicing.of(messages, splices);
        }
        rewrites.add(new Entry.Rewritten(layer.name(), layer.stage().isBoundary(), manual(), splices));
        messages = Collections.unmodifiableList(result.messages());
        shed -= result.growth();
        return true;
    }

    /** Returns by how many estimated tokens the draft is smaller than the history. */
    long shed() {
        return shed;
    }

    boolean isEmpty() {
        return rewrites.isEmpty();
    }

    /** Returns the model's last answer to a layer, or empty text. */
    String lastAnswer() {
        return lastAnswer;
    }

    /** Makes the draft the history. What it sheds is stored first, so that nothing points at a file that is not there. */
    void commit() throws IOException {
        archive.write();
        rewrites.forEach(setup.journal()::append);
    }

    @Override
    public List<Message> messages() {
        return messages;
    }

    @Override
    public int firstUnseen() {
        return Splicing.firstUnseen(messages);
    }

    @Override
    public int firstRecent() {
        return Steps.tailOfAtLeast(Math.min(occasion.keepTokens(), room() / 3), messages);
    }

    @Override
    public long room() {
        return Math.max(MIN_ROOM, Math.round(occasion.ceiling() / occasion.scale()) - occasion.fixed());
    }

    @Override
    public long tokens(Message message) {
        return Tokens.of(message);
    }

    @Override
    public boolean manual() {
        return occasion.focus() != null;
    }

    @Override
    public String focus() {
        return requireNonNullElse(occasion.focus(), "");
    }

    @Override
    public Optional<JsonNode> recall(String key) {
        return setup.journal().conversation().recall(key);
    }

    @Override
    public String archive(String text) {
        return archive.add(text);
    }

    /** The output limit stays that of other requests if it can, as a change of the thinking budget would void the cache. */
    @Override
    public String ask(List<Message> request) throws ModelException {
        long size = occasion.window().size();
        long left = size - occasion.size(request);
        if (left < Math.min(MIN_REPLY_TOKENS, size / 8)) {
            throw new ModelException(
                    ModelException.Kind.PROMPT_TOO_LONG, "The request for a summary does not fit the window.");
        }
        Reply reply = send(request, Math.clamp(left, 1, Integer.MAX_VALUE));
        String text = Message.textOf(reply.content()).strip();
        if (reply.stopReason().isCutOff()) {
            throw new ModelException(ModelException.Kind.SERVER_ERROR, "The model's reply was cut off.");
        } else if (text.isEmpty() || reply.content().stream().anyMatch(Block.ToolCall.class::isInstance)) {
            throw new ModelException(
                    ModelException.Kind.SERVER_ERROR, "The model's reply was blank, or called a tool.");
        }
        lastAnswer = text;
        return text;
    }

    private Reply send(List<Message> request, int maxTokens) throws ModelException {
        try {
            return setup.requester().aside("summaries", request, maxTokens);
        } catch (ModelException failure) {
            Window.learn(setup.journal(), setup.requester().model(), failure.overflow());
            occasion = occasion.in(occasion.window().narrowedBy(failure.overflow()));
            throw failure;
        } catch (Halt halt) {
            if (halt.ending().reason() == Result.Reason.MODEL_ERROR) { // a refusal to summarise need not end the turn
                throw new ModelException(
                        ModelException.Kind.INVALID_REQUEST, halt.ending().error(), halt);
            }
            throw halt;
        }
    }
}
