package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;
import static dev.gyre.testkit.Wire.array;
import static dev.gyre.testkit.Wire.object;
import static dev.gyre.testkit.Wire.typed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI's Responses API, for clients that keep no state on the server. */
final class ResponsesDialect implements Dialect {

    @Override
    public boolean serves(String path) {
        return path.endsWith("/responses");
    }

    @Override
    public Map<String, String> environment(String url) {
        return Map.of("OPENAI_BASE_URL", url + "/v1", "OPENAI_API_KEY", ScriptedModel.API_KEY);
    }

    @Override
    public Exchange read(Incoming request) {
        return new ResponsesExchange(request);
    }

    @Override
    public JsonNode errorBody(Answer.Failure failure) {
        return OpenAiExchange.errorBody(failure);
    }

    @Override
    public Answer overflow(int tokens, int window) {
        return Answer.error(
                400,
                "invalid_request_error",
                "Your input exceeds the context window of this model.",
                "context_length_exceeded");
    }

    @Override
    public Frame.Event overload() {
        ObjectNode error = object("code", "server_is_overloaded", "message", "Overloaded");
        return Frame.Event.typed(typed("response.failed").set("response", object("status", "failed", "error", error)));
    }

    private static final class ResponsesExchange extends OpenAiExchange {
        private final String id = Wire.newId("resp_");

        ResponsesExchange(Incoming incoming) {
            super(incoming, "input");
        }

        @Override
        public void check() {
            checkCommonRules(true);
            require(
                    body.path("max_output_tokens").asInt(16) >= 16 && !body.has("max_tokens"),
                    "max_output_tokens",
                    "must be at least 16");
            for (JsonNode item : history) {
                switch (Wire.type(item)) {
                    case "function_call" -> openCall(Wire.text(item, "call_id"), item);
                    case "function_call_output" -> answerCall(Wire.text(item, "call_id"));
                    case "reasoning" ->
                        require(
                                Wire.text(item, "encrypted_content").equals(seal(Wire.textOf(item.path("summary")))),
                                "input",
                                "The encrypted content could not be verified.");
                    case "message", "" -> checkMessage(item);
                    default ->
                        require(Wire.type(item).endsWith("_call"), "input", "unknown type of item: " + Wire.type(item));
                }
            }
            requireNoOpenCalls();
        }

        private void checkMessage(JsonNode message) {
            BrokenRule.requireKnownFields(message, "input", Set.of("type", "role", "content", "phase", "id", "status"));
            boolean assistant = Wire.text(message, "role").equals("assistant");
            if (!assistant) {
                requireNoOpenCalls();
            }
            require(
                    message.path("content")
                            .valueStream()
                            .allMatch(part -> Wire.type(part).startsWith(assistant ? "output_" : "input_")),
                    "input",
                    "a part does not suit its role");
        }

        @Override
        public String system() {
            return Wire.text(body, "instructions");
        }

        @Override
        public SequencedMap<String, ToolResult> results() {
            return results("call_id", "output");
        }

        @Override
        public List<Frame> stream(Answer answer) {
            List<Frame> frames = new ArrayList<>(List.of(event("created", object("response", object("id", id)))));
            int index = 0;
            for (Part part : answer.parts()) {
                if (part instanceof Part.Wait wait) {
                    frames.add(new Frame.Hold(wait));
                } else {
                    stream(part, index++, answer, frames);
                }
            }
            JsonNode response = whole(answer);
            frames.add(event(Wire.text(response, "status"), object("response", response)));
            return frames;
        }

        private static void stream(Part part, int index, Answer answer, List<Frame> frames) {
            ObjectNode item = item(part, answer);
            frames.add(event(
                    "output_item.added",
                    object("output_index", index, "item", item.deepCopy().retain("type", "role", "call_id", "name"))));
            Map.Entry<String, String> streamed = switch (part) {
                case Part.Text(String text) -> Map.entry("output_text", text);
                case Part.Thinking(String text) -> Map.entry("reasoning_summary_text", text);
                case Part.Call call -> Map.entry("function_call_arguments", call.input());
                default -> Map.entry("", "");
            };
            for (String piece : Wire.pieces(streamed.getValue(), answer.pieceSize())) {
                frames.add(event(streamed.getKey() + ".delta", object("output_index", index, "delta", piece)));
            }
            frames.add(event("output_item.done", object("output_index", index, "item", item)));
        }

        @Override
        public JsonNode whole(Answer answer) {
            String cut = Map.of("max_tokens", "max_output_tokens", "refusal", "content_filter")
                    .get(answer.stopReason());
            List<ObjectNode> output = answer.parts().stream()
                    .filter(part -> !(part instanceof Part.Wait))
                    .map(part -> item(part, answer))
                    .toList();
            return object("id", id, "status", cut == null ? "completed" : "incomplete", "output", output)
                    .putNull("error")
                    .set("incomplete_details", cut == null ? null : object("reason", cut))
                    .set("usage", usage(answer, "input_tokens", "output_tokens"));
        }

        private static ObjectNode item(Part part, Answer answer) {
            return switch (part) {
                case Part.Text(String text) ->
                    typed("message")
                            .put("role", "assistant")
                            .put("phase", answer.calls().findAny().isPresent() ? "commentary" : "final_answer")
                            .set("content", array(typed("output_text").put("text", text)));
                case Part.Call call ->
                    typed("function_call")
                            .put("call_id", call.id())
                            .put("name", call.tool())
                            .put("arguments", call.input());
                case Part.Verbatim(JsonNode block) -> (ObjectNode) block;
                case Part.Thinking(String text) ->
                    typed("reasoning")
                            .put("encrypted_content", seal(text))
                            .set("summary", array(typed("summary_text").put("text", text)));
                default -> typed("reasoning").put("encrypted_content", seal("")).set("summary", array());
            };
        }

        private static Frame.Event event(String type, ObjectNode fields) {
            return Frame.Event.typed(fields.put("type", "response." + type));
        }
    }
}
