package dev.gyre.internal.model.openai;

import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.internal.model.wire.Draft;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import dev.gyre.model.StreamEvent;
import dev.gyre.model.StreamEvent.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Builds a reply, and tells a listener of each change in the events that the Messages API would have sent. */
final class ReplyBuilder {
    private final Target target;
    private final List<Message> history;
    private final Model.Listener listener;
    private final boolean wantsEvents;
    private final Draft draft;
    private final List<Draft.Part> parts = new ArrayList<>();
    private final Set<String> callIds = new HashSet<>();
    private String id = "";

    ReplyBuilder(Target target, ModelRequest request, Model.Listener listener) {
        this.target = target;
        this.history = request.messages();
        this.listener = listener;
        this.wantsEvents = listener.wantsEvents();
        this.draft = new Draft(target.provider().name(), listener);
    }

    /** Starts the reply, unless it has started. */
    void start(@Nullable String replyId) {
        if (id.isEmpty()) {
            id = replyId == null || replyId.isEmpty() ? "msg_" + Ids.next() : replyId;
            ObjectNode message = typed("message")
                    .put("id", id)
                    .put("role", "assistant")
                    .put("model", target.name().toString())
                    .putNull("stop_reason");
            tell(typed("message_start")
                    .set("message", message.set("content", Json.array()).set("usage", json(Usage.NONE))));
        }
    }

    Draft.Part openText() {
        return open(typed("text").put("text", ""));
    }

    Draft.Part openThinking(String signature) {
        return open(typed("thinking").put("thinking", "").put("signature", signature));
    }

    /** Opens a call, under a new id if the server gave none or, as some do, one that it has used before. */
    Draft.Part openCall(String givenId, String name) {
        if (callIds.isEmpty()) {
            history.forEach(message -> message.blocks(Block.ToolCall.class).forEach(call -> callIds.add(call.id())));
        }
        String callId = givenId.isEmpty() || callIds.contains(givenId)
                ? "call_" + Ids.next().replace("-", "")
                : givenId;
        callIds.add(callId);
        return open(typed("tool_use").put("id", callId).put("name", name).set("input", Json.object()));
    }

    Draft.Part open(ObjectNode block) {
        start(null);
        tell(typed("content_block_start").put("index", parts.size()).set("content_block", block));
        parts.add(draft.open(block));
        return parts.getLast();
    }

    void append(Draft.Part part, String text) throws ModelException {
        if (text.isEmpty() || part.isClosed()) {
            return;
        }
        part.append(text);
        if (wantsEvents) {
            switch (part.json().path("type").asString("")) {
                case "text" -> tell(part, Kind.TEXT, text, typed("text_delta").put("text", text));
                case "thinking" ->
                    tell(part, Kind.THINKING, text, typed("thinking_delta").put("thinking", text));
                default ->
                    tell(part, Kind.TOOL_INPUT, text, typed("input_json_delta").put("partial_json", text));
            }
        }
    }

    void close(Draft.Part part) {
        if (!part.isClosed()) {
            tell(typed("content_block_stop").put("index", part.index()));
            part.close();
        }
    }

    /** Ends the reply. One that has calls and was not cut off stops for them, whatever its server says. */
    Reply finish(StopReason given, @Nullable String detail, Charge charge) {
        StopReason stop = given == StopReason.END_TURN && draft.hasCalls() ? StopReason.TOOL_USE : given;
        start(null);
        parts.forEach(this::close);
        tell(typed("message_delta")
                .set("delta", Json.object().put("stop_reason", Names.of(stop)).putNull("stop_sequence"))
                .set("usage", json(charge.usage())));
        tell(typed("message_stop"));
        return draft.finish(id, stop, detail, charge.usage(), List.of(charge));
    }

    private void tell(Draft.Part part, Kind kind, String text, ObjectNode delta) {
        listener.event(new StreamEvent(
                kind,
                text,
                Json.write(
                        typed("content_block_delta").put("index", part.index()).set("delta", delta))));
    }

    private void tell(ObjectNode event) {
        if (wantsEvents) {
            listener.event(new StreamEvent(Kind.OTHER, "", Json.write(event)));
        }
    }

    static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }

    private static ObjectNode json(Usage usage) {
        return Json.object()
                .put("input_tokens", usage.input())
                .put("output_tokens", usage.output())
                .put("cache_read_input_tokens", usage.cacheRead())
                .put("cache_creation_input_tokens", usage.cacheWrite());
    }
}
