package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;
import static dev.gyre.testkit.Wire.object;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One request to Chat Completions: its rules, and the replies to it. */
final class ChatExchange extends OpenAiExchange {
    private static final Set<String> MESSAGE_FIELDS = Set.of("role", "content", "name", "tool_calls", "tool_call_id");

    private final ChatServer server;
    private final boolean onlyLoads;

    ChatExchange(ChatServer server, Dialect.Incoming incoming, boolean onlyLoads) {
        super(incoming, "messages");
        this.server = server;
        this.onlyLoads = onlyLoads;
    }

    @Override
    public Optional<JsonNode> immediateResponse() {
        return onlyLoads ? Optional.of(object("done", true, "done_reason", "load")) : Optional.empty();
    }

    @Override
    public void check() {
        if (onlyLoads) {
            return;
        }
        checkCommonRules(!server.isLocal());
        require(
                server != ChatServer.OLLAMA || !body.has("max_completion_tokens"),
                "max_completion_tokens",
                "is ignored; use max_tokens");
        require(
                !body.has("stream_options") || body.path("stream").asBoolean(false),
                "stream_options",
                "is only allowed with stream");
        Set<String> known = new HashSet<>(MESSAGE_FIELDS);
        known.add(server.reasoningField);
        known.add(server == ChatServer.OPENROUTER ? "reasoning_details" : "");
        for (JsonNode message : history) {
            BrokenRule.requireKnownFields(message, "messages", known);
            if (Wire.text(message, "role").equals("tool")) {
                require(message.path("content").isString(), "messages", "a tool message holds only text");
                answerCall(Wire.text(message, "tool_call_id"));
                continue;
            }
            requireNoOpenCalls();
            require(
                    message.has("tool_calls")
                            || message.path("content").isArray()
                            || !Wire.text(message, "content").isEmpty(),
                    "messages",
                    "a message is empty");
            if (Wire.text(message, "role").equals("assistant")) {
                checkAssistant(message);
            }
        }
        requireNoOpenCalls();
    }

    private void checkAssistant(JsonNode message) {
        boolean thinks = !Wire.type(body.path("thinking")).equals("disabled");
        require(
                server != ChatServer.DEEPSEEK || !thinks || !body.has("tools") || message.has("reasoning_content"),
                "",
                "The `reasoning_content` in the thinking mode must be passed back to the API.");
        for (JsonNode detail : message.path("reasoning_details")) {
            require(
                    Wire.text(detail, "signature").equals(seal(Wire.text(detail, "text"))),
                    "reasoning_details",
                    "Invalid `signature` in `thinking` block");
        }
        for (JsonNode call : message.path("tool_calls")) {
            openCall(Wire.text(call, "id"), call.path("function"));
            String signature = Wire.text(call.at("/extra_content/google"), "thought_signature");
            Set<String> valid = server == ChatServer.GEMINI
                    ? Set.of(seal(Wire.text(call, "id")), "skip_thought_signature_validator")
                    : Set.of("");
            require(valid.contains(signature), "", "A function call has a missing or wrong thought_signature.");
        }
    }

    @Override
    public String system() {
        return history.stream()
                .filter(message -> Wire.text(message, "role").equals("system"))
                .map(message -> Wire.textOf(message.path("content")))
                .collect(joining("\n"));
    }

    @Override
    public SequencedMap<String, ToolResult> results() {
        return results("tool_call_id", "content");
    }

    @Override
    public List<Frame> stream(Answer answer) {
        String id = Wire.newId("chatcmpl-");
        List<Frame> frames = new ArrayList<>(List.of(chunk(id, object("role", "assistant", "content", null), null)));
        for (Part part : answer.parts()) {
            if (part instanceof Part.Wait wait) {
                frames.add(new Frame.Hold(wait));
            }
            deltas(part, answer, answer.pieceSize()).forEach(delta -> frames.add(chunk(id, delta, null)));
        }
        frames.add(chunk(id, object(), finishReason(answer)));
        if (body.at("/stream_options/include_usage").asBoolean(false)) {
            frames.add(new Frame.Event("", Wire.json(object("id", id, "choices", List.of(), "usage", usage(answer)))));
        }
        frames.add(new Frame.Event("", "[DONE]"));
        return frames;
    }

    @Override
    public JsonNode whole(Answer answer) {
        ObjectNode message = object("role", "assistant");
        for (Part part : answer.parts()) {
            List<ObjectNode> deltas = part instanceof Part.Call call
                    ? List.of(object("tool_calls", List.of(call(call, call.input()))))
                    : deltas(part, answer, Integer.MAX_VALUE);
            deltas.forEach(delta -> delta.forEachEntry((field, value) -> {
                if (value instanceof ArrayNode more) {
                    message.withArrayProperty(field).addAll(more);
                } else {
                    message.put(field, Wire.text(message, field) + value.stringValue());
                }
            }));
        }
        return object("id", Wire.newId("chatcmpl-"))
                .set("choices", Wire.array(object("message", message, "finish_reason", finishReason(answer))))
                .set("usage", usage(answer));
    }

    private List<ObjectNode> deltas(Part part, Answer answer, int size) {
        List<ObjectNode> deltas = new ArrayList<>();
        if (part instanceof Part.Text(String text)) {
            Wire.pieces(text, size).forEach(piece -> deltas.add(object("content", piece)));
        } else if (part instanceof Part.Thinking(String text) && !server.reasoningField.isEmpty()) {
            Wire.pieces(text, size)
                    .forEach(piece -> deltas.add(withDetail(object(server.reasoningField, piece), "text", piece)));
            deltas.add(withDetail(object(), "signature", seal(text)));
        } else if (part instanceof Part.Call call) {
            int index = answer.calls().toList().indexOf(call);
            boolean inOnePiece = server == ChatServer.OLLAMA || server == ChatServer.GEMINI;
            ObjectNode first = call(call, inOnePiece ? call.input() : "");
            deltas.add(object("tool_calls", List.of(server == ChatServer.GEMINI ? first : first.put("index", index))));
            Wire.pieces(inOnePiece ? "" : call.input(), size)
                    .forEach(piece -> deltas.add(object(
                            "tool_calls", List.of(object("index", index, "function", object("arguments", piece))))));
        }
        return deltas;
    }

    private ObjectNode withDetail(ObjectNode delta, String field, String value) {
        return server == ChatServer.OPENROUTER
                ? delta.setAll(object(
                        "reasoning_details", List.of(object("type", "reasoning.text", "index", 0, field, value))))
                : delta;
    }

    private ObjectNode call(Part.Call call, String arguments) {
        ObjectNode json = object(
                "id", call.id(), "type", "function", "function", object("name", call.tool(), "arguments", arguments));
        return server == ChatServer.GEMINI
                ? json.set("extra_content", object("google", object("thought_signature", seal(call.id()))))
                : json;
    }

    private String finishReason(Answer answer) {
        return switch (answer.stopReason()) {
            case "tool_use" -> server == ChatServer.GEMINI ? "stop" : "tool_calls";
            case "end_turn" -> "stop";
            case "max_tokens" -> "length";
            case "refusal" -> "content_filter";
            default -> answer.stopReason();
        };
    }

    private ObjectNode usage(Answer answer) {
        ObjectNode usage = usage(answer, "prompt_tokens", "completion_tokens");
        if (server == ChatServer.DEEPSEEK) {
            usage.set("prompt_cache_hit_tokens", usage.at("/prompt_tokens_details/cached_tokens"));
        }
        return server == ChatServer.DEEPSEEK || server == ChatServer.OLLAMA
                ? usage.without("prompt_tokens_details")
                : usage;
    }

    private static Frame.Event chunk(String id, ObjectNode delta, @Nullable String finishReason) {
        ObjectNode choice = object("index", 0, "delta", delta, "finish_reason", finishReason);
        return new Frame.Event("", Wire.json(object("id", id, "choices", Wire.array(choice))));
    }
}
