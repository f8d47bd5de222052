package dev.gyre.internal.mcp.offer;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.internal.media.Images;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Turns what a server sends into blocks for the model. A piece that cannot be used costs only itself. */
final class Contents {
    /** Stores bytes that the model cannot take, and returns the words that say where they are. */
    private final Function<byte[], String> keeper;

    private Contents(Function<byte[], String> keeper) {
        this.keeper = keeper;
    }

    static Contents ofCall(ToolContext context) {
        return new Contents(bytes -> {
            try {
                return "saved as " + Files.write(context.newOutputFile(), bytes);
            } catch (IOException e) {
                return "which could not be saved: " + Texts.describe(e);
            }
        });
    }

    static Contents ofPrompt() {
        return new Contents(bytes -> "which a prompt cannot hold");
    }

    /** Structured content is repeated as text by most servers, so it is sent only where there is no text. */
    ToolOutput toolResult(JsonNode result) {
        List<Block> blocks = new ArrayList<>(Json.list(result.path("content"), this::block));
        blocks.removeIf(block -> block instanceof Block.Text text && text.text().isBlank());
        JsonNode structured = result.path("structuredContent");
        boolean hasStructure = !structured.isMissingNode() && !structured.isNull();
        if (hasStructure && blocks.stream().noneMatch(Block.Text.class::isInstance)) {
            blocks.add(Block.text(Json.write(structured)));
        }
        ToolOutput output = blocks.isEmpty() ? ToolOutput.of("(no output)") : ToolOutput.of(blocks);
        output = hasStructure ? output.withDetails(Json.object().set("structuredContent", structured)) : output;
        return result.path("isError").asBoolean(false) ? output.asError() : output;
    }

    Block block(JsonNode content) {
        return switch (content.path("type").asString("")) {
            case "text" -> Block.text(content.path("text").asString(""));
            case "image", "audio" -> binary(content, "data");
            case "resource" -> resource(content.path("resource"));
            case "resource_link" -> Block.text("Resource: " + describe(content));
            default -> Block.text(Json.write(content));
        };
    }

    Block resource(JsonNode resource) {
        return resource.has("blob")
                ? binary(resource, "blob")
                : Block.text("Resource " + resource.path("uri").asString("") + ":\n"
                        + resource.path("text").asString(""));
    }

    /** Describes a resource, or a template for some, in a line. */
    static String describe(JsonNode resource) {
        return Stream.of("uri", "uriTemplate", "name", "mimeType", "description")
                .map(field -> Texts.brief(
                        resource.path(field).asString(""), field.startsWith("uri") ? Integer.MAX_VALUE : 200))
                .filter(part -> !part.isEmpty())
                .collect(joining(" | "));
    }

    private Block binary(JsonNode content, String field) {
        String type = Texts.brief(content.path("mimeType").asString("unknown"), 100);
        try {
            byte[] bytes = Base64.getMimeDecoder().decode(content.path(field).asString(""));
            return Images.isImage(bytes)
                    ? Images.fit(bytes)
                    : Block.text("(" + bytes.length + " bytes of type " + type + ", " + keeper.apply(bytes) + ")");
        } catch (IllegalArgumentException | GyreException e) {
            return Block.text("(Content of type " + type + " was left out. " + Texts.describe(e) + ")");
        }
    }
}
