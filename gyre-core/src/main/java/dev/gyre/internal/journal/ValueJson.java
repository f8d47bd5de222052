package dev.gyre.internal.journal;

import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.Splice;
import dev.gyre.message.ToolSpec;
import dev.gyre.permission.Denial;
import dev.gyre.tool.FileState;
import dev.gyre.tool.ToolOutput;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The stored form of the values inside entries. Reading throws if a required field is missing. */
public final class ValueJson {
    private ValueJson() {}

    public static ObjectNode write(Message message) {
        return Json.object()
                .put("id", message.id())
                .put("role", Names.of(message.role()))
                .put("meta", message.meta())
                .set("content", write(message.content()));
    }

    public static Message message(JsonNode json) {
        return new Message(
                text(json, "id"),
                Names.parse(Role.class, text(json, "role"), "role"),
                blocks(json),
                json.path("meta").asBoolean(false));
    }

    /** A block that is tied to a provider is wrapped, so that none of the provider's own fields can clash with the tag. */
    private static ArrayNode write(List<Block> blocks) {
        return Json.array(blocks, block -> {
            String provider = BlockJson.providerOf(block);
            ObjectNode json = BlockJson.write(block);
            if (provider == null) {
                return json;
            }
            ObjectNode tagged = Json.object().put("provider", provider);
            return block instanceof Block.Native unknown
                    ? tagged.put("reasoning", unknown.reasoning()).set("native", json)
                    : tagged.set("block", json);
        });
    }

    private static List<Block> blocks(JsonNode parent) {
        return Json.list(parent.required("content"), json -> {
            if (json.has("type")) {
                return BlockJson.read(json, BlockJson.ANTHROPIC);
            }
            String provider = text(json, "provider");
            return json.get("native") instanceof ObjectNode whole
                    ? new Block.Native(
                            provider, whole, json.required("reasoning").booleanValue())
                    : BlockJson.read(json.required("block"), provider);
        });
    }

    static ObjectNode write(ToolSpec tool) {
        return Json.object()
                .put("name", tool.name())
                .put("description", tool.description())
                .put("deferred", tool.deferred())
                .set("input_schema", tool.inputSchema());
    }

    static ToolSpec toolSpec(JsonNode json) {
        return new ToolSpec(
                text(json, "name"),
                text(json, "description"),
                (ObjectNode) json.required("input_schema"),
                json.path("deferred").asBoolean(false));
    }

    static ObjectNode write(Usage usage) {
        return Json.object()
                .put("input", usage.input())
                .put("output", usage.output())
                .put("cache_read", usage.cacheRead())
                .put("cache_write_5m", usage.cacheWrite5m())
                .put("cache_write_1h", usage.cacheWrite1h())
                .put("web_searches", usage.webSearches());
    }

    static Usage usage(JsonNode json) {
        return new Usage(
                json.path("input").asLong(0),
                json.path("output").asLong(0),
                json.path("cache_read").asLong(0),
                json.path("cache_write_5m").asLong(0),
                json.path("cache_write_1h").asLong(0),
                json.path("web_searches").asLong(0));
    }

    static ObjectNode write(Charge charge) {
        return Json.object()
                .put("model", charge.model())
                .put("usd", charge.usd() == null ? null : charge.usd().toPlainString())
                .set("usage", write(charge.usage()));
    }

    static Charge charge(JsonNode json) {
        String usd = Json.text(json, "usd");
        return new Charge(text(json, "model"), usage(json.required("usage")), usd == null ? null : new BigDecimal(usd));
    }

    static ObjectNode write(ToolOutput output) {
        ObjectNode json = Json.object().put("is_error", output.isError()).set("content", write(output.content()));
        json.set("details", output.details()).set("files", Json.array(output.files(), ValueJson::write));
        json.putObject("state").setAll(output.state());
        return json;
    }

    static ToolOutput toolOutput(JsonNode json) {
        Map<String, JsonNode> state = new HashMap<>();
        json.path("state").forEachEntry(state::put);
        return new ToolOutput(
                blocks(json),
                json.required("is_error").booleanValue(),
                json.hasNonNull("details") ? json.get("details") : null,
                Json.list(json.path("files"), ValueJson::fileState),
                state);
    }

    static ObjectNode write(FileState file) {
        ObjectNode json = Json.object().put("path", file.path().toString()).put("fingerprint", file.fingerprint());
        return file.view() == null
                ? json
                : json.put("first_line", file.view().first())
                        .put("last_line", file.view().last());
    }

    static FileState fileState(JsonNode json) {
        FileState.Lines view = json.has("first_line")
                ? new FileState.Lines(
                        json.required("first_line").longValue(),
                        json.required("last_line").longValue())
                : null;
        return new FileState(Path.of(text(json, "path")), text(json, "fingerprint"), view);
    }

    static ObjectNode write(Splice splice) {
        return Json.object()
                .put("first", splice.firstId())
                .put("last", splice.lastId())
                .set("messages", Json.array(splice.replacement(), ValueJson::write));
    }

    static Splice splice(JsonNode json) {
        return new Splice(
                text(json, "first"), text(json, "last"), Json.list(json.required("messages"), ValueJson::message));
    }

    /** Suggestions are advice for the moment, and are not stored. */
    static ObjectNode write(Denial denial) {
        Block.ToolCall call = denial.call();
        return Json.object()
                .put("reason", denial.reason())
                .put("call_id", call.id())
                .put("tool", call.name())
                .set("input", call.input());
    }

    static Denial denial(JsonNode json) {
        return new Denial(
                new Block.ToolCall(text(json, "call_id"), text(json, "tool"), (ObjectNode) json.required("input")),
                text(json, "reason"),
                List.of());
    }

    static String text(JsonNode json, String field) {
        String text = Json.text(json, field);
        if (text == null) {
            throw new IllegalArgumentException("no text in " + field);
        }
        return text;
    }
}
