package dev.gyre.internal.model.openai;

import static java.util.stream.Collectors.joining;

import dev.gyre.cost.Charge;
import dev.gyre.internal.model.wire.Api;
import dev.gyre.internal.model.wire.Draft;
import dev.gyre.internal.model.wire.EventSource;
import dev.gyre.internal.model.wire.Failures;
import dev.gyre.internal.support.Json;
import dev.gyre.model.ModelException;
import dev.gyre.model.Reply;
import dev.gyre.model.StopReason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads one reply of the Responses API. A reasoning item becomes a thinking block signed with its encrypted content. */
final class ResponsesReader implements Api.ReplyReader {
    private final Target target;
    private final ReplyBuilder builder;
    private final Map<Integer, Draft.Part> open = new HashMap<>();
    private JsonNode response = Json.object();
    private @Nullable String refusal;
    private int searches;
    private boolean ended;

    ResponsesReader(Target target, ReplyBuilder builder) {
        this.target = target;
        this.builder = builder;
    }

    @Override
    public boolean event(EventSource.Data data) throws ModelException {
        JsonNode event = data.tree();
        int index = event.path("output_index").asInt(0);
        switch (event.path("type").asString("error")) {
            case "response.created" -> builder.start(Json.text(event.path("response"), "id"));
            case "response.output_item.added" -> begin(index, event.path("item"));
            case "response.output_text.delta",
                    "response.function_call_arguments.delta",
                    "response.reasoning_summary_text.delta",
                    "response.reasoning_text.delta" ->
                append(index, event.path("delta").asString(""));
            case "response.reasoning_summary_part.added" ->
                append(index, event.path("summary_index").asInt(0) > 0 ? "\n\n" : "");
            case "response.output_item.done" -> end(index, event.path("item"));
            case "response.completed", "response.incomplete", "response.failed" -> conclude(event.path("response"));
            case "error" -> throw Failures.ofEvent(event);
            default -> {}
        }
        return !ended;
    }

    @Override
    public void whole(JsonNode body) throws ModelException {
        if (!body.has("output")) {
            throw Failures.ofEvent(body);
        }
        builder.start(Json.text(body, "id"));
        conclude(body);
        for (JsonNode item : body.path("output")) {
            end(0, item);
        }
    }

    private void begin(int index, JsonNode item) {
        switch (item.path("type").asString("")) {
            case "message" -> open.put(index, builder.openText());
            case "reasoning" -> open.put(index, builder.openThinking(""));
            case "function_call" ->
                open.put(
                        index,
                        builder.openCall(
                                item.path("call_id").asString(""),
                                item.path("name").asString("")));
            default -> {}
        }
    }

    private void append(int index, String text) throws ModelException {
        Draft.Part part = open.get(index);
        if (part != null) {
            builder.append(part, text);
        }
    }

    /** Takes a finished item, which may never have been announced or streamed. */
    private void end(int index, JsonNode item) throws ModelException {
        if (!open.containsKey(index)) {
            begin(index, item);
        }
        Draft.Part part = open.remove(index);
        if (part == null) {
            keepWhole(item);
            return;
        }
        if (part.isEmpty()) {
            builder.append(part, item.has("arguments") ? item.path("arguments").asString("") : textOf(item));
        }
        if (item.hasNonNull("encrypted_content")) {
            part.json().set("signature", item.path("encrypted_content"));
        }
        if (item.hasNonNull("phase")) {
            part.json().set("phase", item.path("phase"));
        }
        for (JsonNode content : item.path("content")) {
            refusal = content.hasNonNull("refusal") ? Json.text(content, "refusal") : refusal;
        }
        builder.close(part);
    }

    private void keepWhole(JsonNode item) {
        if (item instanceof ObjectNode unknown) {
            searches += "search".equals(Json.text(item.path("action"), "type")) ? 1 : 0;
            builder.close(builder.open(unknown));
        }
    }

    private static String textOf(JsonNode item) {
        JsonNode parts = item.path("summary").isEmpty() ? item.path("content") : item.path("summary");
        return parts.valueStream()
                .filter(part -> part.has("text"))
                .map(part -> part.path("text").asString(""))
                .collect(joining("\n\n"));
    }

    private void conclude(JsonNode last) throws ModelException {
        response = last;
        if (last.hasNonNull("error") || "failed".equals(Json.text(last, "status"))) {
            throw Failures.ofEvent(
                    last.hasNonNull("error") ? last : Json.object().put("message", "The response failed."));
        }
        ended = true;
    }

    @Override
    public Reply reply() throws ModelException {
        if (!ended) {
            throw Failures.cutShort();
        }
        String reason = response.at("/incomplete_details/reason").asString("");
        StopReason stop = switch (reason) {
            case "" -> refusal == null ? StopReason.END_TURN : StopReason.REFUSAL;
            case "max_output_tokens" -> StopReason.MAX_TOKENS;
            case "content_filter" -> StopReason.REFUSAL;
            default -> StopReason.UNKNOWN;
        };
        return builder.finish(stop, stop == StopReason.UNKNOWN ? reason : refusal, charge());
    }

    @Override
    public List<Charge> charges() {
        return response.path("usage").isEmpty() ? List.of() : List.of(charge());
    }

    private Charge charge() {
        JsonNode usage = response.path("usage");
        return target.charge(Target.usage(usage, "input_tokens", "output_tokens", searches), usage);
    }
}
