package dev.gyre.bench;

import dev.gyre.internal.support.Binding;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** A scripted reply: text in pieces, or calls. */
record Says(List<String> pieces, List<Use> calls) {
    /** A call of a tool. */
    record Use(String tool, ObjectNode input) {}

    static Says text(String text) {
        return new Says(List.of(text), List.of());
    }

    static Says calls(List<Use> calls) {
        return new Says(List.of(), calls);
    }

    static Says call(Use call) {
        return calls(List.of(call));
    }

    String asMessage(int inputTokens) {
        ObjectNode message = message(inputTokens).put("stop_reason", stopReason());
        if (calls.isEmpty()) {
            message.withArrayProperty("content").addObject().put("type", "text").put("text", String.join("", pieces));
        }
        calls.forEach(
                call -> message.withArrayProperty("content").add(block(call).set("input", call.input())));
        return message.toString();
    }

    String asEvents(int inputTokens) {
        StringBuilder events = new StringBuilder();
        add(events, "message_start", "\"message\":" + message(inputTokens));
        if (calls.isEmpty()) {
            addBlock(events, 0, "{\"type\":\"text\",\"text\":\"\"}", "\"type\":\"text_delta\",\"text\":", pieces);
        }
        for (int i = 0; i < calls.size(); i++) {
            addBlock(
                    events,
                    i,
                    block(calls.get(i)).toString(),
                    "\"type\":\"input_json_delta\",\"partial_json\":",
                    List.of(calls.get(i).input().toString()));
        }
        add(
                events,
                "message_delta",
                "\"delta\":{\"stop_reason\":\"" + stopReason()
                        + "\",\"stop_sequence\":null},\"usage\":{\"output_tokens\":20}");
        return events.append("event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n")
                .toString();
    }

    private String stopReason() {
        return calls.isEmpty() ? "end_turn" : "tool_use";
    }

    private static ObjectNode message(int inputTokens) {
        ObjectNode message = Json.object()
                .put("id", "msg_" + Ids.next())
                .put("type", "message")
                .put("role", "assistant")
                .put("model", Agent.MODEL)
                .putNull("stop_reason")
                .putNull("stop_sequence")
                .set("content", Json.array());
        message.putObject("usage")
                .put("input_tokens", 0)
                .put("cache_read_input_tokens", inputTokens)
                .put("output_tokens", 1);
        return message;
    }

    private static ObjectNode block(Use call) {
        return Json.object()
                .put("type", "tool_use")
                .put("id", "toolu_" + Ids.next().substring(0, 24))
                .put("name", call.tool())
                .set("input", Json.object());
    }

    private static void addBlock(
            StringBuilder events, int index, String block, String deltaFields, List<String> parts) {
        add(events, "content_block_start", "\"index\":" + index + ",\"content_block\":" + block);
        Map<String, String> quoted = new HashMap<>();
        for (String part : parts) {
            add(
                    events,
                    "content_block_delta",
                    "\"index\":" + index + ",\"delta\":{" + deltaFields
                            + quoted.computeIfAbsent(part, Binding.MAPPER::writeValueAsString) + "}");
        }
        add(events, "content_block_stop", "\"index\":" + index);
    }

    private static void add(StringBuilder events, String type, String fields) {
        events.append("event: ")
                .append(type)
                .append("\ndata: {\"type\":\"")
                .append(type)
                .append("\",")
                .append(fields)
                .append("}\n\n");
    }
}
