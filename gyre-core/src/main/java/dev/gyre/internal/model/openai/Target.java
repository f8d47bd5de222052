package dev.gyre.internal.model.openai;

import static java.util.stream.Collectors.joining;

import dev.gyre.cost.Charge;
import dev.gyre.cost.Prices;
import dev.gyre.cost.Usage;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.model.catalogue.ModelName;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.catalogue.Traits;
import dev.gyre.internal.model.wire.Portable;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.message.Block;
import dev.gyre.message.ToolSpec;
import dev.gyre.model.Effort;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.Thinking;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A model of an OpenAI-style provider, with what both APIs ask of it. */
public record Target(Provider provider, ModelName name, Traits traits) {

    /** Returns the effort to ask for, or null to ask for none. */
    @Nullable
    String effort(ModelOptions options) {
        boolean off = options.thinking() instanceof Thinking.Disabled;
        if (off && traits.thinking().contains("disabled")) {
            return "none";
        }
        Effort wanted = off && options.effort() == null ? Effort.LOW : options.effort();
        // A router translates effort for each of its models, so there it needs no entry in the catalogue.
        boolean routed = provider.has(Provider.Quirk.ROUTES) && traits.efforts().isEmpty();
        return routed && wanted != null ? Names.of(wanted) : traits.effortFor(wanted);
    }

    /** Returns whether the model takes this block as an image or a file. */
    boolean takesAsMedia(Block block) {
        return traits.images()
                && (block instanceof Block.Image
                        || (block instanceof Block.Document && provider.has(Provider.Quirk.TAKES_PDF)));
    }

    boolean owns(Block block) {
        return provider.name().equals(BlockJson.providerOf(block));
    }

    /** Returns a result as text, less the media that the model takes. These APIs have no flag for an error. */
    String textOf(Block.ToolResult result) {
        String text = result.content().stream()
                .filter(block -> !takesAsMedia(block))
                .map(Portable::describe)
                .collect(joining("\n"));
        return result.isError() ? "Error: " + text : text;
    }

    static String dataUrl(Block media) {
        return switch (media) {
            case Block.Image(String type, String data) -> "data:" + type + ";base64," + data;
            case Block.Document(String type, String data) -> "data:" + type + ";base64," + data;
            default -> throw new IllegalArgumentException("Not an image or a document: " + media);
        };
    }

    static ObjectNode function(ToolSpec tool) {
        return Json.object()
                .put("name", tool.name())
                .put("description", tool.description())
                .set("parameters", Portable.schema(tool.inputSchema()));
    }

    /**
     * Reads counts in which, unlike Anthropic's, the input includes what was cached.
     *
     * @param input the name of the input count
     */
    static Usage usage(JsonNode json, String input, String output, long webSearches) {
        JsonNode details = json.path(input + "_details");
        long prompt = json.path(input).asLong(0);
        long read = Math.max(
                details.path("cached_tokens").asLong(0),
                json.path("prompt_cache_hit_tokens").asLong(0));
        long written = details.path("cache_write_tokens").asLong(0);
        // Gemini counts reasoning in the total alone.
        long generated =
                Math.max(json.path(output).asLong(0), json.path("total_tokens").asLong(0) - prompt);
        return new Usage(Math.max(0, prompt - read - written), generated, read, written, 0, webSearches);
    }

    /** Prices a reply. If the server reported no usage, its cost is not known. */
    Charge charge(Usage usage, JsonNode reported) {
        if (provider.has(Provider.Quirk.REPORTS_COST) && reported.path("cost").isNumber()) {
            return new Charge(name.toString(), usage, reported.path("cost").decimalValue());
        }
        Prices prices = traits.prices();
        return new Charge(name.toString(), usage, prices == null || reported.isEmpty() ? null : prices.costOf(usage));
    }
}
