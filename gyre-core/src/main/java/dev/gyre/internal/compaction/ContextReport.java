package dev.gyre.internal.compaction;

import dev.gyre.compaction.ContextUsage;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.message.Tokens;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.message.ToolSpec;
import dev.gyre.model.ModelInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out what fills a window. */
final class ContextReport {
    private static final String MCP_TOOLS = "MCP tools";

    /** The estimated tokens of each category, in the order in which they are shown. */
    private final Map<String, Long> estimates = new LinkedHashMap<>();

    private final List<ContextUsage.Category> tools = new ArrayList<>();
    private long deferred;

    private ContextReport() {}

    static ContextUsage of(Conversation conversation, ModelInfo model, Window window, boolean summarises) {
        ContextReport report = new ContextReport();
        Entry.Prefix prefix = conversation.prefix();
        if (prefix != null) {
            report.add(prefix);
        }
        conversation.messages().forEach(report::add);
        long tokens = conversation.tokens();
        List<ContextUsage.Category> categories = report.scaledTo(tokens);
        long free = Math.max(0, window.threshold() - tokens);
        categories.add(new ContextUsage.Category("Free space", free, ContextUsage.Kind.FREE));
        categories.add(new ContextUsage.Category(
                "Reserve for the next step", Math.max(0, window.size() - tokens - free), ContextUsage.Kind.BUFFER));
        if (report.deferred > 0) {
            categories.add(new ContextUsage.Category("Deferred tools", report.deferred, ContextUsage.Kind.DEFERRED));
        }
        return new ContextUsage(
                model.name(), tokens, window.size(), window.threshold(), summarises, categories, report.tools);
    }

    private void add(Entry.Prefix prefix) {
        prefix.system().forEach(part -> add("System prompt", Tokens.of(part)));
        for (ToolSpec tool : prefix.tools()) {
            long tokens = Tokens.of(new ToolSpec(tool.name(), tool.description(), tool.inputSchema()));
            tools.add(new ContextUsage.Category(
                    tool.name(), tokens, tool.deferred() ? ContextUsage.Kind.DEFERRED : ContextUsage.Kind.USED));
            if (tool.deferred()) {
                deferred += tokens;
            } else {
                add(tool.name().startsWith("mcp__") ? MCP_TOOLS : "Tools", tokens);
            }
        }
    }

    private void add(Message message) {
        for (Block block : message.content()) {
            add(categoryOf(block, message), Tokens.of(block));
        }
    }

    private static String categoryOf(Block block, Message message) {
        if (block instanceof Block.ToolResult) {
            return "Tool results";
        } else if (message.role() == Role.ASSISTANT) {
            return block.isReasoning() ? "Thinking" : "Replies and calls";
        }
        return message.meta() ? "Notes and summaries" : "Prompts";
    }

    private void add(String category, long tokens) {
        estimates.merge(category, tokens, Long::sum);
    }

    /** Rounds the running sum, so that the shares add up to the total exactly. */
    private List<ContextUsage.Category> scaledTo(long total) {
        double scale = (double) total
                / Math.max(
                        1,
                        estimates.values().stream().mapToLong(Long::longValue).sum());
        List<ContextUsage.Category> categories = new ArrayList<>();
        long sum = 0;
        for (Map.Entry<String, Long> estimate : estimates.entrySet()) {
            long before = Math.round(sum * scale);
            sum += estimate.getValue();
            categories.add(new ContextUsage.Category(
                    estimate.getKey(), Math.round(sum * scale) - before, ContextUsage.Kind.USED));
        }
        return categories;
    }
}
