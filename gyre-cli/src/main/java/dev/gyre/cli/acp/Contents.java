package dev.gyre.cli.acp;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.Chunk;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Prompt;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts between the protocol's content and Gyre's blocks. */
final class Contents {
    private static final String PDF = "application/pdf";

    private Contents() {}

    /** An {@code @path} in an embedded file is not the user's wish, so such a prompt is literal unless it is a command. */
    static Prompt toPrompt(JsonNode prompt) {
        if (!prompt.isArray() || prompt.isEmpty()) {
            throw RpcException.invalid("A prompt is a list of at least one block.");
        }
        Prompt whole = Prompt.of(Json.list(prompt, Contents::toBlock));
        boolean embeds = prompt.valueStream().anyMatch(block -> block.has("resource"));
        return embeds && !whole.text().startsWith("/") ? whole.literal() : whole;
    }

    /** Returns a block as the editor can show it, if it can. */
    static Optional<ObjectNode> of(Block block) {
        return switch (block) {
            case Block.Text prose -> Optional.of(SessionLink.text(prose.text()));
            case Block.Image image ->
                Optional.of(Json.object()
                        .put("type", "image")
                        .put("mimeType", image.mediaType())
                        .put("data", image.data()));
            default -> Optional.empty();
        };
    }

    /** Wraps content for a tool call. */
    static ObjectNode ofCall(ObjectNode content) {
        return Json.object().put("type", "content").set("content", content);
    }

    /**
     * Returns each hunk of a unified diff as its text before and after, so that a small edit of a large file stays small.
     * Only line feeds end lines, so a lone carriage return cannot hide what follows it.
     */
    static ArrayNode diffs(String file, String unifiedDiff) {
        List<String> lines = List.of(unifiedDiff.split("\r?\n"));
        ArrayNode content = Json.array(
                UnifiedDiffUtils.parseUnifiedDiff(lines).getDeltas(),
                hunk -> Json.object()
                        .put("type", "diff")
                        .put("path", file)
                        .put("oldText", hunk.getSource().size() == 0 ? null : textOf(hunk.getSource()))
                        .put("newText", textOf(hunk.getTarget())));
        // A diff that was too long ends with a note in brackets, which whoever approves it must see.
        return lines.getLast().startsWith("[") ? content.add(ofCall(SessionLink.text(lines.getLast()))) : content;
    }

    private static String textOf(Chunk<String> lines) {
        return lines.getLines().stream().map(line -> line + "\n").collect(joining());
    }

    private static Block toBlock(JsonNode content) {
        String type = RpcException.requireText(content, "type");
        return switch (type) {
            case "text" -> Block.text(RpcException.requireText(content, "text"));
            case "image" ->
                new Block.Image(
                        RpcException.requireText(content, "mimeType"), RpcException.requireText(content, "data"));
            case "resource_link" -> Block.text("[The user refers to " + placeOf(content) + "]");
            case "resource" -> embedded(content.path("resource"));
            default -> throw RpcException.invalid("Gyre cannot take content of the type " + type + ".");
        };
    }

    private static Block embedded(JsonNode resource) {
        String mediaType = requireNonNullElse(Json.text(resource, "mimeType"), "");
        if (!resource.has("blob")) {
            return Block.text(
                    "[From the editor: " + placeOf(resource) + "]\n" + RpcException.requireText(resource, "text"));
        }
        String data = RpcException.requireText(resource, "blob");
        if (mediaType.equals(PDF)) {
            return new Block.Document(PDF, data);
        } else if (mediaType.startsWith("image/")) {
            return new Block.Image(mediaType, data);
        }
        throw RpcException.invalid("Gyre cannot read " + placeOf(resource) + ": it is not text, an image or a PDF.");
    }

    /** Gives a file as the path that the tools take, with any fragment, in which editors name the selected lines. */
    private static String placeOf(JsonNode resource) {
        String address = RpcException.requireText(resource, "uri");
        try {
            URI uri = new URI(address);
            return "file".equals(uri.getScheme()) && uri.getPath() != null
                    ? uri.getPath() + (uri.getFragment() == null ? "" : " (" + uri.getFragment() + ")")
                    : address;
        } catch (URISyntaxException notEncoded) {
            return address;
        }
    }
}
