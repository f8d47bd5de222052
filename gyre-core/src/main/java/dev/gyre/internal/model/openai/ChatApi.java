package dev.gyre.internal.model.openai;

import static dev.gyre.internal.model.openai.ReplyBuilder.typed;
import static java.util.stream.Collectors.joining;

import dev.gyre.internal.model.catalogue.Catalogue;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.catalogue.Provider.Quirk;
import dev.gyre.internal.model.wire.Api;
import dev.gyre.internal.model.wire.Encodings;
import dev.gyre.internal.model.wire.JsonPieces;
import dev.gyre.internal.model.wire.Portable;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.ToolSpec;
import dev.gyre.model.Model;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Thinking;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The Chat Completions API in its most portable form: a {@code system} role, content as a string where it can be,
 * and {@code max_tokens}.
 */
public final class ChatApi implements Api {
    /** Gemini takes this in place of the signature of a call that it did not make. */
    private static final String UNSIGNED = "skip_thought_signature_validator";

    private final Target target;
    private final Provider provider;
    private final Encodings encodings = new Encodings();

    public ChatApi(Target target) {
        this.target = target;
        this.provider = target.provider();
    }

    @Override
    public List<byte[]> body(ModelRequest request) {
        JsonPieces body =
                new JsonPieces(settings(request).setAll(target.traits().request()));
        try (Encodings.Memo memo = encodings.borrow()) {
            body.array(
                    "tools",
                    request.tools().stream()
                            .map(tool -> memo.of(tool, ChatApi::tool))
                            .toList());
            body.startArray("messages");
            if (!request.system().isEmpty()) {
                body.add(Json.wellFormedBytes(message("system").put("content", String.join("\n\n", request.system()))));
            }
            Histories.write(body, memo, request.messages(), this::fromUser, this::fromAssistant);
            body.endArray();
            return body.finish();
        }
    }

    @Override
    public ReplyReader reader(ModelRequest request, Model.Listener listener) {
        return new ChatReader(target, new ReplyBuilder(target, request, listener));
    }

    private ObjectNode settings(ModelRequest request) {
        ModelOptions options = request.options();
        ObjectNode fields = Json.object()
                .put("model", target.name().id())
                .put("max_tokens", request.maxTokens())
                .put("stream", options.stream());
        if (options.stream()) {
            fields.putObject("stream_options").put("include_usage", true);
        }
        String effort = target.effort(options);
        if (provider.has(Quirk.WANTS_REASONING_BACK) && options.thinking() instanceof Thinking.Disabled) {
            fields.set("thinking", typed("disabled"));
        } else if (effort != null && provider.has(Quirk.ROUTES)) {
            fields.putObject("reasoning").put("effort", effort);
        } else if (effort != null) {
            fields.put("reasoning_effort", effort);
        }
        // A router's Claude models cache only when they are asked to.
        if (provider.has(Quirk.ROUTES)
                && Catalogue.isClaude(target.name())
                && options.caching() != ModelOptions.Caching.OFF) {
            fields.set(
                    "cache_control",
                    options.caching() == ModelOptions.Caching.ONE_HOUR
                            ? typed("ephemeral").put("ttl", "1h")
                            : typed("ephemeral"));
        }
        return fields;
    }

    private static ObjectNode tool(ToolSpec tool) {
        return typed("function").set("function", Target.function(tool));
    }

    /** Gives a message for each result, and then one for all else. A result cannot hold media, so they go there too. */
    private ArrayNode fromUser(List<Block> blocks) {
        ArrayNode messages = Json.array();
        List<Block> rest = new ArrayList<>();
        for (Block block : blocks) {
            if (block instanceof Block.ToolResult result) {
                List<Block> media =
                        result.content().stream().filter(target::takesAsMedia).toList();
                String text = target.textOf(result)
                        + (media.isEmpty() ? "" : "\n(its attachments are in the next user message)");
                messages.add(message("tool")
                        .put("tool_call_id", Portable.callId(result.callId()))
                        .put("content", text));
                rest.addAll(media);
            } else {
                rest.add(block);
            }
        }
        if (rest.stream().anyMatch(target::takesAsMedia)) {
            messages.add(message("user").set("content", Json.array(rest, this::part)));
        } else if (!rest.isEmpty()) {
            messages.add(message("user")
                    .put("content", rest.stream().map(Portable::describe).collect(joining("\n\n"))));
        }
        return messages;
    }

    private ObjectNode part(Block block) {
        if (!target.takesAsMedia(block)) {
            return typed("text").put("text", Portable.describe(block));
        }
        return block instanceof Block.Image
                ? typed("image_url").set("image_url", Json.object().put("url", Target.dataUrl(block)))
                : typed("file")
                        .set(
                                "file",
                                Json.object().put("filename", "document.pdf").put("file_data", Target.dataUrl(block)));
    }

    private ArrayNode fromAssistant(List<Block> blocks) {
        ObjectNode message = message("assistant").put("content", Message.textOf(blocks));
        if (provider.has(Quirk.WANTS_REASONING_BACK)) {
            message.put("reasoning_content", "");
        }
        for (Block block : blocks) {
            if (block instanceof Block.ToolCall call) {
                message.withArrayProperty("tool_calls").add(call(call));
            } else if (block instanceof Block.Thinking thinking
                    && target.owns(block)
                    && !thinking.signature().isEmpty()) {
                String field = thinking.signature(); // see ChatReader
                message.put(field, message.path(field).asString("") + thinking.text());
            } else if (block instanceof Block.Native details && target.owns(block)) {
                message.set(ChatReader.DETAILS, details.json().path(ChatReader.DETAILS));
            }
        }
        if (!message.has("tool_calls") && message.path("content").asString("").isBlank()) {
            message.put("content", Portable.OMITTED);
        }
        return Json.array().add(message);
    }

    private ObjectNode call(Block.ToolCall call) {
        ObjectNode json = typed("function").put("id", Portable.callId(call.id()));
        json.putObject("function").put("name", call.name()).put("arguments", Json.write(call.input()));
        if (call.extras() != null && target.owns(call)) {
            json.setAll(call.extras().fields());
        } else if (provider.has(Quirk.SIGNS_CALLS)) {
            json.putObject("extra_content").putObject("google").put("thought_signature", UNSIGNED);
        }
        return json;
    }

    private static ObjectNode message(String role) {
        return Json.object().put("role", role);
    }
}
