package dev.gyre.transcript;

import static java.util.stream.Collectors.joining;

import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.session.SessionInfo;
import java.util.List;

/** Renders entries. Whatever a tool took or gave goes in a fence that its own text cannot close. */
final class Markdown {
    private Markdown() {}

    static String heading(SessionInfo session) {
        return "# Session " + session.id() + "\n\nProject: " + session.folder() + "\n\n";
    }

    static String of(Entry entry) {
        return switch (entry) {
            case Entry.Appended appended -> message(appended.message());
            case Entry.Replied reply -> message(reply.message());
            case Entry.CallEnded ended -> blocks(ended.message().content());
            case Entry.Rewritten rewrite when rewrite.boundary() -> "*The context was compacted here.*\n\n";
            case Entry.TurnEnded ended
            when !ended.ending().error().isEmpty() ->
                "**The turn failed**\n\n" + fenced("", ended.ending().error());
            default -> "";
        };
    }

    private static String message(Message message) {
        String body = blocks(message.content());
        if (message.meta() || body.isEmpty()) {
            return "";
        }
        return (message.role() == Role.USER ? "## User\n\n" : "## Assistant\n\n") + body;
    }

    private static String blocks(List<Block> blocks) {
        return blocks.stream().map(Markdown::block).collect(joining());
    }

    private static String block(Block block) {
        return switch (block) {
            case Block.Text text -> text.text().isBlank() ? "" : text.text().strip() + "\n\n";
            case Block.Image image -> "*An image (" + image.mediaType() + ")*\n\n";
            case Block.Document document -> "*A document (" + document.mediaType() + ")*\n\n";
            case Block.ToolCall call ->
                "**" + call.name() + "**\n\n" + fenced("json", call.input().toPrettyString());
            case Block.ToolResult result ->
                (result.isError() ? "**Error**\n\n" : "**Result**\n\n")
                        + fenced("", Message.textOf(result.content()))
                        + blocks(result.content().stream()
                                .filter(part -> !(part instanceof Block.Text))
                                .toList());
            default -> "";
        };
    }

    private static String fenced(String language, String text) {
        return Texts.fenced(language, text) + "\n\n";
    }
}
