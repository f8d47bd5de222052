package dev.gyre.internal.message;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Blocks in the JSON shape of the Anthropic Messages API, which hosts and the journal use as well. */
public final class BlockJson {
    /** The provider of every block that comes in this shape with no other named. */
    public static final String ANTHROPIC = "anthropic";

    private BlockJson() {}

    /** Writes a block with all the provider's own fields. The caller decides whether the receiver may see them. */
    public static ObjectNode write(Block block) {
        ObjectNode json = Json.object();
        return switch (block) {
            case Block.Text text -> with(text.extras(), json.put("type", "text").put("text", text.text()));
            case Block.Image image -> media("image", image.mediaType(), image.data());
            case Block.Document document -> media("document", document.mediaType(), document.data());
            case Block.Thinking thinking ->
                json.put("type", "thinking").put("thinking", thinking.text()).put("signature", thinking.signature());
            case Block.ToolCall call ->
                with(
                        call.extras(),
                        json.put("type", "tool_use")
                                .put("id", call.id())
                                .put("name", call.name())
                                .set("input", call.input()));
            case Block.ToolResult result -> {
                json.put("type", "tool_result")
                        .put("tool_use_id", result.callId())
                        .set("content", write(result.content()));
                yield result.isError() ? json.put("is_error", true) : json;
            }
            case Block.Native unknown -> json.setAll(unknown.json());
        };
    }

    public static ArrayNode write(List<Block> blocks) {
        return Json.array(blocks, BlockJson::write);
    }

    /** Reads content given as a string or as an array of blocks. */
    public static List<Block> readContent(JsonNode content) {
        return content.isString()
                ? List.of(Block.text(content.stringValue()))
                : Json.list(content, block -> read(block, ANTHROPIC));
    }

    /** Reads a block that came from {@code provider}. Nothing is lost but a cache marker. */
    public static Block read(JsonNode block, String provider) {
        if (!(block instanceof ObjectNode json)) {
            throw new GyreException("A content block must be a JSON object, not " + Texts.brief(block.toString(), 60));
        }
        String type = json.path("type").asString("");
        JsonNode source = json.path("source");
        boolean inline = source.path("type").asString("").equals("base64");
        return switch (type) {
            case "text" -> new Block.Text(field(json, "text"), extras(json, provider, "text"));
            case "thinking" -> new Block.Thinking(provider, field(json, "thinking"), field(json, "signature"));
            case "tool_use" ->
                new Block.ToolCall(
                        field(json, "id"),
                        field(json, "name"),
                        json.get("input") instanceof ObjectNode input ? input : Json.object(),
                        extras(json, provider, "id", "name", "input"));
            case "tool_result" ->
                new Block.ToolResult(
                        field(json, "tool_use_id"),
                        readContent(json.path("content")),
                        json.path("is_error").asBoolean(false));
            case String kind
            when inline && kind.equals("image") -> new Block.Image(field(source, "media_type"), field(source, "data"));
            case String kind
            when inline && kind.equals("document") ->
                new Block.Document(field(source, "media_type"), field(source, "data"));
            default -> new Block.Native(provider, json, type.equals("redacted_thinking") || type.equals("reasoning"));
        };
    }

    /** Returns the provider that the block is tied to, or null if any provider can take all of it. */
    public static @Nullable String providerOf(Block block) {
        return switch (block) {
            case Block.Thinking thinking -> thinking.provider();
            case Block.Native unknown -> unknown.provider();
            case Block.Text(String text, Block.Extras extras) when extras != null -> extras.provider();
            case Block.ToolCall(String id, String name, ObjectNode input, Block.Extras extras)
            when extras != null -> extras.provider();
            default -> null;
        };
    }

    private static String field(JsonNode json, String name) {
        return json.path(name).asString("");
    }

    private static ObjectNode media(String type, String mediaType, String data) {
        ObjectNode json = Json.object().put("type", type);
        json.putObject("source")
                .put("type", "base64")
                .put("media_type", mediaType)
                .put("data", data);
        return json;
    }

    private static ObjectNode with(Block.@Nullable Extras extras, ObjectNode json) {
        return extras == null ? json : json.setAll(extras.fields());
    }

    private static Block.@Nullable Extras extras(ObjectNode json, String provider, String... known) {
        if (json.size() <= known.length + 1) {
            return null;
        }
        ObjectNode rest = Json.object().setAll(json).remove(List.of(known)).remove(List.of("type", "cache_control"));
        return rest.isEmpty() ? null : new Block.Extras(provider, rest);
    }
}
