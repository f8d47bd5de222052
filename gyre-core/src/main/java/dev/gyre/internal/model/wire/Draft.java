package dev.gyre.internal.model.wire;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * A reply while it arrives, for one thread. Its parts are blocks in the shape of the Messages API, and several may be
 * open at once. Calls are announced in the order in which they were opened, each as soon as it is known to be whole.
 */
public final class Draft {
    private final String provider;
    private final Model.Listener listener;
    private final List<Part> parts = new ArrayList<>();
    private int announced;
    private long size;

    public Draft(String provider, Model.Listener listener) {
        this.provider = provider;
        this.listener = listener;
    }

    /** Starts a block. The draft owns the JSON from here on. */
    public Part open(ObjectNode start) {
        Part part = new Part(start, parts.size());
        parts.add(part);
        announceCalls(false);
        return part;
    }

    public boolean hasCalls() {
        return parts.stream().anyMatch(Part::isCall);
    }

    /** Ends the reply, closing what is still open. */
    public Reply finish(String id, StopReason stop, @Nullable String stopDetail, Usage usage, List<Charge> charges) {
        boolean cut = stop.isCutOff();
        List<Block> content = new ArrayList<>();
        Set<String> broken = new HashSet<>();
        for (Part part : parts) {
            part.build();
            part.broken |= cut && part.mayBeCut();
            if (part.block != null) {
                content.add(part.block);
            }
            if (part.broken && part.block instanceof Block.ToolCall call) {
                broken.add(call.id());
            }
        }
        announceCalls(true);
        return new Reply(id, List.copyOf(content), Set.copyOf(broken), stop, stopDetail, usage, charges);
    }

    private void announceCalls(boolean ended) {
        for (; announced < parts.size(); announced++) {
            Part part = parts.get(announced);
            if (part.isCall() && !ended && (!part.closed || part.mayBeCut())) {
                return;
            }
            if (part.block instanceof Block.ToolCall call && !part.broken) {
                listener.call(call);
            }
        }
    }

    /** One block of the reply. */
    public final class Part {
        private final ObjectNode json;
        private final String type;
        private final int index;
        private final StringBuilder streamed = new StringBuilder();
        private @Nullable Block block;
        private boolean closed;
        private boolean broken;

        private Part(ObjectNode json, int index) {
            this.json = json;
            this.type = json.path("type").asString("");
            this.index = index;
        }

        /** Returns the block's fields, which may be changed until it is closed. */
        public ObjectNode json() {
            return json;
        }

        public int index() {
            return index;
        }

        public boolean isClosed() {
            return closed;
        }

        public boolean isEmpty() {
            return streamed.isEmpty();
        }

        /** Returns whether what has streamed so far is a whole JSON object. */
        public boolean hasWholeInput() {
            return !streamed.isEmpty() && parse(streamed.toString()) != null;
        }

        /** Adds to the block's text, its thinking or the JSON of its input, whichever it has. */
        public void append(String piece) throws ModelException {
            size += piece.length();
            if (size > HttpModel.MAX_REPLY_BYTES) {
                throw new ModelException(
                        ModelException.Kind.SERVER_ERROR,
                        "The reply is longer than " + HttpModel.MAX_REPLY_BYTES + " characters.");
            }
            streamed.append(piece);
        }

        public void close() {
            build();
            announceCalls(false);
        }

        /** Leaves the block out of the reply. */
        public void discard() {
            closed = true;
        }

        private boolean isCall() {
            return type.equals("tool_use");
        }

        /** A last call with no input looks the same as one cut off before its input, until the stop reason is known. */
        private boolean mayBeCut() {
            return index == parts.size() - 1
                    && streamed.isEmpty()
                    && json.path("input").isEmpty();
        }

        private void build() {
            if (closed) {
                return;
            }
            closed = true;
            if (type.equals("text") || type.equals("thinking")) {
                json.put(type, json.path(type).asString("").concat(streamed.toString()));
            } else if (!streamed.isEmpty()) {
                String text = streamed.toString();
                ObjectNode input = text.isBlank() ? Json.object() : parse(text);
                broken = input == null;
                json.set("input", requireNonNullElse(input, Json.object()));
            }
            block = BlockJson.read(json, provider);
        }

        private static @Nullable ObjectNode parse(String text) {
            try {
                return Json.parse(text) instanceof ObjectNode input ? input : null;
            } catch (JacksonException e) {
                return null;
            }
        }
    }
}
