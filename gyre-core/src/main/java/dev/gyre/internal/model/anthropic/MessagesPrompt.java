package dev.gyre.internal.model.anthropic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.model.catalogue.Traits;
import dev.gyre.internal.model.wire.Encodings;
import dev.gyre.internal.model.wire.JsonPieces;
import dev.gyre.internal.model.wire.Portable;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.ToolSpec;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.ModelRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a request's tools, system prompt and messages, and places its four cache breakpoints.
 *
 * <p>They go after the system prompt's first part, which other conversations share; after its last part, which outlives
 * a compaction; where the previous request ended; and at the end. The third is there because the server looks back only
 * twenty blocks from a breakpoint, and one step of parallel calls can add more than that.
 */
final class MessagesPrompt {
    private static final byte[] USER = "{\"role\":\"user\",\"content\":[".getBytes(UTF_8);
    private static final byte[] ASSISTANT = "{\"role\":\"assistant\",\"content\":[".getBytes(UTF_8);
    private static final byte[] FIVE_MINUTES = ",\"cache_control\":{\"type\":\"ephemeral\"}}".getBytes(UTF_8);
    private static final byte[] ONE_HOUR =
            ",\"cache_control\":{\"type\":\"ephemeral\",\"ttl\":\"1h\"}}".getBytes(UTF_8);

    private static final Block OMITTED = Block.text(Portable.OMITTED);

    private final Encodings encodings = new Encodings();

    private final Traits traits;
    private final boolean needsSignatures;
    private final boolean eagerInput;

    MessagesPrompt(Traits traits, boolean needsSignatures, boolean eagerInput) {
        this.traits = traits;
        this.needsSignatures = needsSignatures;
        this.eagerInput = eagerInput;
    }

    List<byte[]> write(JsonPieces body, ModelRequest request, List<ObjectNode> serverTools) {
        ModelOptions.Caching caching = request.options().caching();
        try (Encodings.Memo memo = encodings.borrow()) {
            memo.forgetUnless(request.tools()); // as they decide how a reference to a tool is written
            body.array("tools", tools(request, serverTools, memo));
            List<byte[]> system = new ArrayList<>();
            for (String part : request.system()) {
                byte[] json = memo.of(part, text -> BlockJson.write(Block.text(text)));
                boolean breakpoint =
                        system.isEmpty() || system.size() == request.system().size() - 1;
                system.add(breakpoint ? marked(json, caching) : json);
            }
            body.array("system", system).startArray("messages");
            Function<List<Block>, ArrayNode> encoder = blocks -> content(blocks, request.tools());
            List<Message> messages = request.messages();
            int last = messages.size() - 1;
            int previousEnd = messages.getLast().role() == Role.USER ? last - 2 : last - 1;
            for (int i = 0; i <= last; i++) {
                byte[] content = memo.ofAll(messages.get(i).content(), encoder);
                body.addNested(
                        messages.get(i).role() == Role.USER ? USER : ASSISTANT,
                        i == last || i == previousEnd ? marked(content, caching) : content);
            }
            body.endArray();
            return body.finish();
        }
    }

    private List<byte[]> tools(ModelRequest request, List<ObjectNode> serverTools, Encodings.Memo memo) {
        List<byte[]> tools = new ArrayList<>();
        int lastLoaded = -1;
        for (ToolSpec tool : request.tools()) {
            lastLoaded = isDeferred(tool) ? lastLoaded : tools.size();
            tools.add(memo.of(tool, this::tool));
        }
        if (lastLoaded < 0) { // the API refuses to defer them all
            tools.clear();
            request.tools()
                    .forEach(tool -> tools.add(Json.wellFormedBytes(tool(tool).without("defer_loading"))));
        } else if (request.system().isEmpty()) {
            tools.set(
                    lastLoaded, marked(tools.get(lastLoaded), request.options().caching()));
        }
        for (ObjectNode tool : serverTools) {
            tools.add(Json.wellFormedBytes(tool));
        }
        return tools;
    }

    private boolean isDeferred(ToolSpec tool) {
        return tool.deferred() && traits.defersTools();
    }

    private ObjectNode tool(ToolSpec tool) {
        ObjectNode json = Json.object()
                .put("name", tool.name())
                .put("description", tool.description())
                .set("input_schema", Portable.schema(tool.inputSchema()));
        if (eagerInput) {
            json.put("eager_input_streaming", true);
        }
        return isDeferred(tool) ? json.put("defer_loading", true) : json;
    }

    /** A message cannot be empty or end in thinking, which could not take a breakpoint either. */
    private ArrayNode content(List<Block> blocks, List<ToolSpec> tools) {
        List<ObjectNode> encoded = new ArrayList<>();
        int sendable = 0;
        for (Block block : blocks) {
            ObjectNode json = block(withUsableReferences(block, tools));
            if (json != null) {
                encoded.add(json);
                sendable = block.isReasoning() ? sendable : encoded.size();
            }
        }
        return Json.array().addAll(sendable == 0 ? List.of(BlockJson.write(OMITTED)) : encoded.subList(0, sendable));
    }

    /** Puts a result's references to tools into words where the API would refuse them. Most blocks come back as they are. */
    private Block withUsableReferences(Block block, List<ToolSpec> tools) {
        if (!(block instanceof Block.ToolResult(String callId, List<Block> content, boolean isError))) {
            return block;
        }
        List<Block> usable = content;
        for (int i = 0; i < content.size(); i++) {
            String name =
                    content.get(i) instanceof Block.Native reference ? Json.text(reference.json(), "tool_name") : null;
            boolean offered =
                    name == null || tools.stream().anyMatch(tool -> tool.name().equals(name));
            if (name != null && !(offered && traits.defersTools())) {
                usable = new ArrayList<>(usable);
                usable.set(
                        i,
                        Block.text(
                                offered
                                        ? Portable.describe(content.get(i))
                                        : "The tool " + name + " is not available."));
            }
        }
        return usable.equals(content) ? block : new Block.ToolResult(callId, usable, isError);
    }

    /** Returns a block as this API takes it, or null if it is another provider's alone. */
    private @Nullable ObjectNode block(Block block) {
        String provider = BlockJson.providerOf(block);
        boolean own = provider == null || provider.equals(BlockJson.ANTHROPIC);
        if (block instanceof Block.Text text) {
            return BlockJson.write(own ? text : Block.text(text.text()));
        }
        if (block instanceof Block.ToolCall call) {
            return BlockJson.write(new Block.ToolCall(
                    Portable.callId(call.id()), call.name(), call.input(), own ? call.extras() : null));
        }
        if (block instanceof Block.ToolResult result) {
            return result(result);
        }
        if (block instanceof Block.Image && !traits.images()) {
            return inWords(block);
        }
        boolean unsigned = needsSignatures
                && block instanceof Block.Thinking thinking
                && thinking.signature().isEmpty();
        return own && !unsigned ? BlockJson.write(block).without("cache_control") : null;
    }

    private ObjectNode result(Block.ToolResult result) {
        ObjectNode json = Json.object().put("type", "tool_result").put("tool_use_id", Portable.callId(result.callId()));
        ArrayNode content = json.putArray("content");
        for (Block block : result.content()) {
            ObjectNode piece = result.isError() ? null : block(block); // an error may hold only text
            if (!(block instanceof Block.Text text && text.text().isBlank())) {
                content.add(piece == null ? inWords(block) : piece);
            }
        }
        if (result.isError() && content.isEmpty()) {
            content.add(BlockJson.write(OMITTED));
        }
        return result.isError() ? json.put("is_error", true) : json;
    }

    private static ObjectNode inWords(Block block) {
        return BlockJson.write(Block.text(Portable.describe(block)));
    }

    /** Puts a breakpoint on the object that these bytes end with. */
    private static byte[] marked(byte[] object, ModelOptions.Caching caching) {
        if (caching == ModelOptions.Caching.OFF) {
            return object;
        }
        byte[] ending = caching == ModelOptions.Caching.ONE_HOUR ? ONE_HOUR : FIVE_MINUTES;
        byte[] marked = Arrays.copyOf(object, object.length - 1 + ending.length);
        System.arraycopy(ending, 0, marked, object.length - 1, ending.length);
        return marked;
    }
}
