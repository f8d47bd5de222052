package dev.gyre.otel;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes messages as the conventions' JSON: their text and calls, without reasoning or media. */
final class ContentJson {
    private static final int MAX_CHARS = 32_000;

    private ContentJson() {}

    static String input(List<Block> prompt) {
        return Json.write(Json.array().add(message("user", prompt)));
    }

    static String output(List<Block> reply, String finishReason) {
        return Json.write(Json.array().add(message("assistant", reply).put("finish_reason", finishReason)));
    }

    static String cut(String text) {
        return text.length() <= MAX_CHARS ? text : Texts.head(text, MAX_CHARS) + "…";
    }

    /** A call's input is on the call's own span. */
    private static ObjectNode message(String role, List<Block> content) {
        ObjectNode message = Json.object().put("role", role);
        ArrayNode parts = message.putArray("parts");
        for (Block block : content) {
            if (block instanceof Block.Text prose) {
                parts.addObject().put("type", "text").put("content", cut(prose.text()));
            } else if (block instanceof Block.ToolCall call) {
                parts.addObject().put("type", "tool_call").put("id", call.id()).put("name", call.name());
            }
        }
        return message;
    }
}
