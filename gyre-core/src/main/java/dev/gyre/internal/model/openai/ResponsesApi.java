package dev.gyre.internal.model.openai;

import static dev.gyre.internal.model.openai.ReplyBuilder.typed;

import dev.gyre.internal.model.wire.Api;
import dev.gyre.internal.model.wire.Encodings;
import dev.gyre.internal.model.wire.JsonPieces;
import dev.gyre.internal.model.wire.Portable;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.ToolSpec;
import dev.gyre.model.Model;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.ModelRequest;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The Responses API, used without state on the server: each request holds all items, encrypted reasoning too. */
public final class ResponsesApi implements Api {
    private static final int LEAST_OUTPUT_LIMIT = 16;

    private final Target target;
    private final Encodings encodings = new Encodings();

    public ResponsesApi(Target target) {
        this.target = target;
    }

    @Override
    public List<byte[]> body(ModelRequest request) {
        JsonPieces body =
                new JsonPieces(settings(request).setAll(target.traits().request()));
        try (Encodings.Memo memo = encodings.borrow()) {
            List<byte[]> tools = new ArrayList<>();
            request.tools().forEach(tool -> tools.add(memo.of(tool, ResponsesApi::tool)));
            if (request.options().webSearch()) {
                tools.add(Json.wellFormedBytes(typed("web_search")));
            }
            body.array("tools", tools).startArray("input");
            Histories.write(body, memo, request.messages(), this::fromUser, this::fromAssistant);
            body.endArray();
            return body.finish();
        }
    }

    @Override
    public ReplyReader reader(ModelRequest request, Model.Listener listener) {
        return new ResponsesReader(target, new ReplyBuilder(target, request, listener));
    }

    private ObjectNode settings(ModelRequest request) {
        ObjectNode fields = Json.object()
                .put("model", target.name().id())
                .put("store", false)
                .put("stream", request.options().stream())
                .put("max_output_tokens", Math.max(request.maxTokens(), LEAST_OUTPUT_LIMIT));
        if (!request.system().isEmpty()) {
            fields.put("instructions", String.join("\n\n", request.system()));
        }
        if (request.options().caching() != ModelOptions.Caching.OFF) {
            // Requests with one key go to one cache. The first message lasts as long as the prefix does.
            fields.put(
                    "prompt_cache_key",
                    Portable.callId(request.messages().getFirst().id()));
        }
        if (!target.traits().efforts().isEmpty()) {
            fields.putArray("include").add("reasoning.encrypted_content");
            ObjectNode reasoning = fields.putObject("reasoning").put("summary", "auto");
            String effort = target.effort(request.options());
            if (effort != null) {
                reasoning.put("effort", effort);
            }
        }
        return fields;
    }

    private static ObjectNode tool(ToolSpec tool) {
        return typed("function").setAll(Target.function(tool)).put("strict", false);
    }

    private ArrayNode fromUser(List<Block> blocks) {
        ArrayNode items = Json.array();
        ArrayNode content = Json.array();
        for (Block block : blocks) {
            if (block instanceof Block.ToolResult result) {
                items.add(output(result));
            } else {
                content.add(part(block));
            }
        }
        return content.isEmpty()
                ? items
                : items.add(typed("message").put("role", "user").set("content", content));
    }

    private ObjectNode output(Block.ToolResult result) {
        ObjectNode item = typed("function_call_output").put("call_id", Portable.callId(result.callId()));
        List<Block> media =
                result.content().stream().filter(target::takesAsMedia).toList();
        String text = target.textOf(result);
        if (media.isEmpty()) {
            return item.put("output", text);
        }
        ArrayNode parts = Json.array(media, this::part);
        return item.set("output", text.isEmpty() ? parts : parts.insert(0, part(Block.text(text))));
    }

    private ObjectNode part(Block block) {
        if (!target.takesAsMedia(block)) {
            return typed("input_text").put("text", Portable.describe(block));
        }
        return block instanceof Block.Image
                ? typed("input_image").put("image_url", Target.dataUrl(block)).put("detail", "auto")
                : typed("input_file").put("filename", "document.pdf").put("file_data", Target.dataUrl(block));
    }

    private ArrayNode fromAssistant(List<Block> blocks) {
        ArrayNode items = Json.array();
        for (Block block : blocks) {
            switch (block) {
                case Block.Text text -> {
                    ObjectNode item = typed("message").put("role", "assistant").put("content", text.text());
                    items.add(
                            text.extras() != null && target.owns(text)
                                    ? item.setAll(text.extras().fields())
                                    : item);
                }
                case Block.ToolCall call ->
                    items.add(typed("function_call")
                            .put("call_id", Portable.callId(call.id()))
                            .put("name", call.name())
                            .put("arguments", Json.write(call.input())));
                case Block.Thinking thinking
                when target.owns(thinking) && !thinking.signature().isEmpty() -> items.add(reasoning(thinking));
                case Block.Native item
                when target.owns(item) ->
                    items.add(Json.object().setAll(item.json()).without("id"));
                default -> {}
            }
        }
        return items;
    }

    /** Items go without their ids, which would make the server look for what it never stored. */
    private static ObjectNode reasoning(Block.Thinking thinking) {
        ObjectNode item = typed("reasoning").put("encrypted_content", thinking.signature());
        ArrayNode summary = item.putArray("summary");
        if (!thinking.text().isEmpty()) {
            summary.add(typed("summary_text").put("text", thinking.text()));
        }
        return item;
    }
}
