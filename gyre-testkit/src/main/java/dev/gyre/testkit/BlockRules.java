package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;
import static dev.gyre.testkit.BrokenRule.requireKnownFields;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The Messages API's rules for single blocks, images and documents, applied to one request. */
final class BlockRules {
    private static final Map<String, Set<String>> FIELDS = Map.of(
            "text", Set.of("type", "text", "citations", "cache_control"),
            "image", Set.of("type", "source", "cache_control"),
            "document", Set.of("type", "source", "title", "context", "citations", "cache_control"),
            "thinking", Set.of("type", "thinking", "signature"),
            "redacted_thinking", Set.of("type", "data"),
            "tool_use", Set.of("type", "id", "name", "input", "caller", "cache_control"),
            "tool_result", Set.of("type", "tool_use_id", "content", "is_error", "cache_control"));

    /** What each place may hold. An assistant message may also hold blocks that only the server knows. */
    private static final Map<String, Set<String>> TYPES = Map.of(
            "system", Set.of("text", "tool_addition", "tool_removal"),
            "user",
                    Set.of(
                            "text",
                            "image",
                            "document",
                            "tool_result",
                            "search_result",
                            "container_upload",
                            "compaction"),
            "tool_result", Set.of("text", "image", "document", "search_result", "tool_reference"));

    private static final Pattern CALL_ID = Pattern.compile("[a-zA-Z0-9_-]+");
    private static final Pattern SERVER_CALL_ID = Pattern.compile("srvtoolu_[a-zA-Z0-9_]+");
    private static final int MAX_IMAGE_BASE64 = 10 * 1024 * 1024;
    private static final int MAX_SIDE = 8_000;
    private static final int MANY_IMAGES = 20;
    private static final int MAX_SIDE_AMONG_MANY = 2_000;

    private final MessagesRequest request;
    private int images;
    private int longestSide;
    private int pages;

    BlockRules(MessagesRequest request) {
        this.request = request;
    }

    void check() {
        if (!"".equals(request.body().path("system").stringValue(null))) {
            checkAll(request.system(), "system", "system");
        }
        request.messages().forEach(message -> checkAll(message.blocks(), message.role(), message.path() + ".content"));
        require(images <= request.model().maxMedia(), "messages", "too many images");
        require(pages <= request.model().maxMedia(), "messages", "too many PDF pages");
        require(
                images <= MANY_IMAGES || longestSide <= MAX_SIDE_AMONG_MANY,
                "messages",
                "At least one of the image dimensions exceed max allowed size for many-image requests: 2000 pixels");
    }

    private void checkAll(List<JsonNode> blocks, String place, String path) {
        for (int i = 0; i < blocks.size(); i++) {
            checkBlock(blocks.get(i), place, path + "." + i);
        }
    }

    private void checkBlock(JsonNode block, String place, String path) {
        String type = Wire.type(block);
        require(mayHold(place, type), path, "this type of block is not permitted here");
        Set<String> fields = FIELDS.get(type);
        if (fields != null) {
            requireKnownFields(block, path, fields);
        }
        switch (type) {
            case "text" -> checkText(block, place, path);
            case "image" -> checkImage(block.path("source"), path);
            case "document" -> checkDocument(block.path("source"), path);
            case "tool_result" -> checkResult(block, path);
            case "tool_use" -> checkCall(block, CALL_ID, path);
            case "server_tool_use" -> checkCall(block, SERVER_CALL_ID, path);
            case "tool_reference" ->
                require(
                        request.toolNames().contains(Wire.text(block, "tool_name")),
                        path,
                        "Tool reference not found in available tools");
            case "tool_addition", "tool_removal" ->
                request.requireBeta(
                        true,
                        path,
                        Wire.type(block.path("tool")).equals("tool_definition")
                                ? "inline-tools-2026-09-15"
                                : "mid-conversation-tool-changes-2026-07-01");
            default -> {}
        }
    }

    private boolean mayHold(String place, String type) {
        Set<String> types = TYPES.get(place);
        if (types != null) {
            return types.contains(type);
        }
        return switch (type) {
            case "", "tool_result", "image" -> false;
            case "document" -> !request.usesCurrentVersion();
            default -> true;
        };
    }

    private void checkText(JsonNode block, String place, String path) {
        String text = Wire.text(block, "text");
        require(!text.isEmpty(), path, "text content blocks must be non-empty");
        require(!text.isBlank(), path, "text content blocks must contain non-whitespace text");
        require(
                !place.equals("user")
                        || !request.usesCurrentVersion()
                        || block.path("citations").isEmpty(),
                path,
                "citations are not permitted on user text");
    }

    private static void checkCall(JsonNode block, Pattern idPattern, String path) {
        require(
                idPattern.matcher(Wire.text(block, "id")).matches(),
                path,
                "id: String should match pattern '^" + idPattern + "$'");
        require(!Wire.text(block, "name").isEmpty(), path, "name: Field required");
        require(block.path("input").isObject(), path, "input: Input should be a valid dictionary");
    }

    private void checkResult(JsonNode block, String path) {
        JsonNode content = block.path("content");
        if (block.path("is_error").asBoolean(false)) {
            require(
                    Wire.blocks(content).stream()
                            .allMatch(inner -> Wire.type(inner).equals("text")),
                    path,
                    "all content must be type `text` if `is_error` is true");
            require(!Wire.textOf(content).isBlank(), path, "content cannot be empty if `is_error` is true");
        }
        if (content.isArray()) {
            checkAll(Wire.blocks(content), "tool_result", path + ".content");
        }
    }

    private void checkImage(JsonNode source, String path) {
        images++;
        if (!Wire.type(source).equals("base64")) {
            return;
        }
        require(Wire.text(source, "data").length() <= MAX_IMAGE_BASE64, path, "image exceeds 10 MB maximum");
        Media.Image image = Media.image(source).orElseThrow(() -> new BrokenRule(path + ": Could not process image"));
        require(
                image.mediaType().equals(Wire.text(source, "media_type")),
                path,
                "Image does not match the provided media type");
        longestSide = Math.max(longestSide, Math.max(image.width(), image.height()));
        require(
                longestSide <= MAX_SIDE,
                path,
                "At least one of the image dimensions exceed max allowed size: 8000 pixels");
    }

    private void checkDocument(JsonNode source, String path) {
        if (Wire.type(source).equals("base64")) {
            Media.Pdf pdf =
                    Media.pdf(source).orElseThrow(() -> new BrokenRule(path + ": The PDF specified was not valid."));
            require(
                    Wire.text(source, "media_type").equals("application/pdf"),
                    path,
                    "media_type: Input should be 'application/pdf'");
            require(!pdf.encrypted(), path, "The PDF specified is password protected.");
            pages += pdf.pages();
        }
    }
}
