package dev.gyre.cli.acp;

import dev.gyre.internal.message.CallLabel;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The calls that the editor shows as open. A call is announced by whatever mentions it first: its reply, its permission
 * question on another thread, or its start, which for a call that only reads can come before the end of the reply.
 */
final class ToolCalls {

    private final SessionLink link;
    private final Map<String, Block.ToolCall> open = new ConcurrentHashMap<>();
    private final ReentrantLock announcing = new ReentrantLock();

    ToolCalls(SessionLink link) {
        this.link = link;
    }

    static ObjectNode describe(Block.ToolCall call) {
        ObjectNode description = about(call.id())
                .put("title", CallLabel.of(call))
                .put("name", call.name())
                .put("kind", kindOf(call.name()))
                .set("rawInput", call.input());
        String file = Json.text(call.input(), "file_path");
        if (file != null && file.startsWith("/")) {
            description.putArray("locations").addObject().put("path", file);
        }
        return description;
    }

    void announce(Block.ToolCall call) {
        announcing.lock();
        try {
            if (open.putIfAbsent(call.id(), call) == null) {
                link.update("tool_call", describe(call).put("status", "pending"));
            }
        } finally {
            announcing.unlock();
        }
    }

    void progress(Block.ToolCall call, String message) {
        announce(call);
        ObjectNode update = about(call.id()).put("status", "in_progress");
        if (!message.isEmpty()) {
            update.putArray("content").add(Contents.ofCall(SessionLink.text(message)));
        }
        link.update("tool_call_update", update);
    }

    void finish(Block.ToolResult result, @Nullable JsonNode details) {
        open.remove(result.callId());
        ObjectNode update = about(result.callId()).put("status", result.isError() ? "failed" : "completed");
        ArrayNode content = update.putArray("content");
        if (details != null
                && details.path("diff").isString()
                && details.path("filePath").isString()) {
            String file = details.get("filePath").asString();
            content.addAll(Contents.diffs(file, details.get("diff").asString()));
            update.putArray("locations").addObject().put("path", file);
        }
        if (content.isEmpty()) {
            result.content()
                    .forEach(block -> Contents.of(block).map(Contents::ofCall).ifPresent(content::add));
        }
        link.update("tool_call_update", update);
    }

    /** Returns the open call that a result answers. */
    Optional<Block.ToolCall> callOf(Block.ToolResult result) {
        return Optional.ofNullable(open.get(result.callId()));
    }

    /** Closes the calls that will get no result, such as those of a reply that broke off. */
    void failOpenOnes() {
        List.copyOf(open.keySet()).forEach(id -> finish(new Block.ToolResult(id, List.of(), true), null));
    }

    private static ObjectNode about(String callId) {
        return Json.object().put("toolCallId", callId);
    }

    private static String kindOf(String tool) {
        return switch (tool) {
            case "Read" -> "read";
            case "Edit", "Write" -> "edit";
            case "Grep", "Glob" -> "search";
            case "Bash" -> "execute";
            case "WebFetch" -> "fetch";
            case "Agent", "TodoWrite" -> "think";
            case "ExitPlanMode" -> "switch_mode";
            default -> "other";
        };
    }
}
