package dev.gyre.internal.model.anthropic;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.cost.Charge;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.model.wire.Api;
import dev.gyre.internal.model.wire.Draft;
import dev.gyre.internal.model.wire.EventSource;
import dev.gyre.internal.model.wire.Failures;
import dev.gyre.internal.support.Json;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import dev.gyre.model.StreamEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads one reply of the Messages API. Blocks are tracked by index, as some servers open one before closing another. */
final class MessagesReader implements Api.ReplyReader {
    private final Model.Listener listener;
    private final boolean wantsEvents;
    private final Meter meter;
    private final Draft draft;
    private final DeltaReader deltas = new DeltaReader();
    private final Map<Integer, Draft.Part> open = new HashMap<>();
    private String id = "";
    private @Nullable String stopReason;
    private @Nullable String explanation;
    private boolean ended;

    MessagesReader(Model.Listener listener, Meter meter) {
        this.listener = listener;
        this.wantsEvents = listener.wantsEvents();
        this.meter = meter;
        this.draft = new Draft(BlockJson.ANTHROPIC, listener);
    }

    @Override
    public boolean event(EventSource.Data data) throws ModelException {
        DeltaReader.Delta delta = deltas.read(data);
        if (delta == null) {
            other(data);
        } else {
            part(delta.index()).append(delta.text());
            if (wantsEvents) {
                listener.event(new StreamEvent(delta.kind(), delta.text(), data.text()));
            }
        }
        return !ended;
    }

    private void other(EventSource.Data data) throws ModelException {
        JsonNode event = data.tree();
        String type = event.path("type").asString("");
        if (event.hasNonNull("error")) {
            throw Failures.ofEvent(event);
        }
        int index = event.path("index").asInt(0);
        if (type.startsWith("message_")) {
            note(event.path(type.equals("message_start") ? "message" : "delta"));
            meter.update(event.path("usage"));
            ended = type.equals("message_stop");
        }
        if (wantsEvents && !type.equals("ping")) {
            listener.event(new StreamEvent(StreamEvent.Kind.OTHER, "", data.text()));
        }
        switch (type) {
            case "content_block_start" -> open.put(index, draft.open(block(event.path("content_block"))));
            case "content_block_delta" -> amend(part(index).json(), event.path("delta"));
            case "content_block_stop" -> stop(index, event.path("incomplete").asBoolean(false));
            default -> {}
        }
    }

    @Override
    public void whole(JsonNode message) throws ModelException {
        if (!message.path("content").isArray()) {
            throw Failures.ofEvent(message);
        }
        note(message);
        for (JsonNode block : message.path("content")) {
            draft.open(block(block));
        }
        ended = true;
    }

    /** Takes what a message, or a change to one, says of itself. */
    private void note(JsonNode message) {
        id = requireNonNullElse(Json.text(message, "id"), id);
        meter.update(message.path("usage"));
        if (message.hasNonNull("stop_reason")) {
            stopReason = Json.text(message, "stop_reason");
            explanation = Json.text(message.path("stop_details"), "explanation");
        }
    }

    private static ObjectNode block(JsonNode json) throws ModelException {
        if (json instanceof ObjectNode block) {
            return block;
        }
        throw new ModelException(ModelException.Kind.SERVER_ERROR, "The reply has a block that is not a JSON object.");
    }

    private Draft.Part part(int index) throws ModelException {
        Draft.Part part = open.get(index);
        if (part == null) {
            throw new ModelException(
                    ModelException.Kind.SERVER_ERROR, "The stream adds to block " + index + ", which is not open.");
        }
        return part;
    }

    private static void amend(ObjectNode block, JsonNode delta) {
        switch (delta.path("type").asString("")) {
            case "signature_delta" -> extend(block, "signature", delta);
            case "citations_delta" ->
                (block.get("citations") instanceof ArrayNode list ? list : block.putArray("citations"))
                        .add(delta.path("citation"));
            case "compaction_delta" -> {
                extend(block, "content", delta);
                extend(block, "encrypted_content", delta);
            }
            default -> {}
        }
    }

    private static void extend(ObjectNode block, String field, JsonNode delta) {
        if (delta.hasNonNull(field)) {
            block.put(
                    field,
                    requireNonNullElse(Json.text(block, field), "")
                            + delta.path(field).asString(""));
        }
    }

    private void stop(int index, boolean incomplete) {
        Draft.Part part = open.remove(index);
        if (part != null && incomplete) {
            part.discard();
        } else if (part != null) {
            part.close();
        }
    }

    @Override
    public Reply reply() throws ModelException {
        deltas.close();
        if (!ended) {
            throw Failures.cutShort();
        }
        StopReason stop = StopReason.UNKNOWN;
        for (StopReason known : StopReason.values()) {
            stop = known.name().equalsIgnoreCase(stopReason) ? known : stop;
        }
        return draft.finish(
                id, stop, stop == StopReason.UNKNOWN ? stopReason : explanation, meter.context(), meter.charges());
    }

    @Override
    public List<Charge> charges() {
        return meter.charges();
    }
}
