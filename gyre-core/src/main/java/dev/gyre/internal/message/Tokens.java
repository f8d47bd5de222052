package dev.gyre.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.ToolSpec;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Estimates tokens, for what no API has counted yet. */
public final class Tokens {
    private static final int CHARS_PER_TOKEN = 4;
    private static final int PER_BLOCK = 10;
    private static final int PER_IMAGE = 2_500;
    /** A PDF's pages are billed as text and as images, at very roughly a token for this much base64. */
    private static final int DOCUMENT_CHARS_PER_TOKEN = 40;

    private Tokens() {}

    /** Counts ASCII at four characters a token, and other scripts at about one. */
    public static long of(String text) {
        int extraBytes = text.getBytes(UTF_8).length - text.length();
        return Math.ceilDiv(text.length(), CHARS_PER_TOKEN) + extraBytes / 2L;
    }

    public static long of(Block block) {
        return PER_BLOCK
                + switch (block) {
                    case Block.Text text -> of(text.text());
                    case Block.Image image -> PER_IMAGE;
                    case Block.Document document -> PER_IMAGE + document.data().length() / DOCUMENT_CHARS_PER_TOKEN;
                    case Block.Thinking thinking -> of(thinking.text());
                    case Block.ToolCall call -> of(call.input());
                    case Block.ToolResult result -> ofBlocks(result.content());
                    case Block.Native unknown -> of(unknown.json());
                };
    }

    public static long of(Message message) {
        return ofBlocks(message.content());
    }

    public static long of(List<Message> messages) {
        long tokens = 0;
        for (Message message : messages) {
            tokens += of(message);
        }
        return tokens;
    }

    /** Returns the most that an estimate is likely to turn out to be: dense text has under three characters a token. */
    public static long atMost(long estimate) {
        return estimate * 3 / 2;
    }

    /** A deferred tool takes no room until it is loaded. */
    public static long of(ToolSpec tool) {
        return tool.deferred() ? 0 : PER_BLOCK + of(tool.description()) + of(tool.inputSchema());
    }

    private static long ofBlocks(List<Block> blocks) {
        long tokens = 0;
        for (Block block : blocks) {
            tokens += of(block);
        }
        return tokens;
    }

    private static long of(JsonNode json) {
        long tokens = json.isString() ? of(json.stringValue()) : 1;
        for (JsonNode child : json) {
            tokens += 2 + of(child);
        }
        return tokens;
    }
}
