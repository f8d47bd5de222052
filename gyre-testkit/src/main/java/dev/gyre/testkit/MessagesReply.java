package dev.gyre.testkit;

import static dev.gyre.testkit.Wire.object;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An answer in the Messages API's format, as events or as one message. */
record MessagesReply(Answer answer, String model, Tokens tokens, Signatures signatures) {
    List<Frame> stream() {
        List<Frame> frames = new ArrayList<>();
        ObjectNode firstUsage = usage().put("output_tokens", 1).without("iterations");
        frames.add(event("message_start", object("message", message(firstUsage))));
        int index = 0;
        for (Part part : answer.parts()) {
            if (part instanceof Part.Wait wait) {
                frames.add(new Frame.Hold(wait));
            } else {
                streamBlock(part, index++, frames);
            }
        }
        for (int soFar : answer.interimOutputCounts()) {
            frames.add(event(
                    "message_delta",
                    object("delta", object("stop_reason", null), "usage", object("output_tokens", soFar))));
        }
        frames.add(event(
                "message_delta", object("delta", stop(), "usage", usage().retain("output_tokens", "iterations"))));
        frames.add(event("message_stop", object()));
        return frames;
    }

    JsonNode whole() {
        ObjectNode message = message(usage()).setAll(stop());
        ArrayNode content = message.putArray("content");
        answer.parts().stream().filter(part -> !(part instanceof Part.Wait)).forEach(part -> content.add(block(part)));
        return message;
    }

    private void streamBlock(Part part, int index, List<Frame> frames) {
        ObjectNode start = block(part);
        List<ObjectNode> deltas = new ArrayList<>();
        switch (part) {
            case Part.Text text -> {
                deltas.addAll(deltas("text_delta", "text", text.text()));
                start.put("text", "");
            }
            case Part.Thinking thinking -> {
                deltas.addAll(deltas("thinking_delta", "thinking", thinking.text()));
                deltas.add(object("type", "signature_delta", "signature", start.get("signature")));
                start.put("thinking", "").put("signature", "");
            }
            case Part.Call call -> {
                deltas.addAll(deltas("input_json_delta", "partial_json", call.input()));
                start.putObject("input");
            }
            default -> {}
        }
        frames.add(event("content_block_start", object("index", index, "content_block", start)));
        deltas.forEach(delta -> frames.add(event("content_block_delta", object("index", index, "delta", delta))));
        frames.add(event("content_block_stop", object("index", index)));
    }

    private ObjectNode block(Part part) {
        return switch (part) {
            case Part.Text text -> object("type", "text", "text", text.text());
            case Part.Thinking thinking ->
                object("type", "thinking", "thinking", thinking.text(), "signature", signatures.sign(thinking.text()));
            case Part.RedactedThinking redacted ->
                object("type", "redacted_thinking", "data", Signatures.seal(redacted.secret()));
            case Part.Call call ->
                object("type", "tool_use", "id", call.id(), "name", call.tool(), "input", parsedInput(call));
            case Part.Verbatim verbatim -> (ObjectNode) verbatim.block();
            case Part.Wait wait -> throw new IllegalArgumentException("Not a block: " + wait);
        };
    }

    /** Outside a stream there is no half of an input: a call that was cut off has an empty one. */
    private static JsonNode parsedInput(Part.Call call) {
        try {
            return call.input().isBlank() ? object() : Wire.MAPPER.readTree(call.input());
        } catch (JacksonException cutOff) {
            return object();
        }
    }

    private List<ObjectNode> deltas(String type, String field, String text) {
        return Wire.pieces(text, answer.pieceSize()).stream()
                .map(piece -> object("type", type, field, piece))
                .toList();
    }

    private ObjectNode message(ObjectNode usage) {
        return object("id", Wire.newId("msg_"), "type", "message", "role", "assistant", "model", model)
                .set("content", Wire.array())
                .putNull("stop_reason")
                .putNull("stop_sequence")
                .set("usage", usage);
    }

    private ObjectNode stop() {
        return object("stop_reason", answer.stopReason())
                .putNull("stop_sequence")
                .set("stop_details", answer.stopDetails().isEmpty() ? null : answer.stopDetails());
    }

    private ObjectNode usage() {
        ObjectNode usage = object("input_tokens", tokens.plain(), "output_tokens", answer.outputTokens());
        usage.setAll(Answer.cacheCounts(
                tokens.read(), tokens.written() - tokens.writtenForAnHour(), tokens.writtenForAnHour()));
        return usage.setAll(answer.scriptedUsage());
    }

    private static Frame event(String type, ObjectNode fields) {
        return Frame.Event.typed(Wire.typed(type).setAll(fields));
    }
}
