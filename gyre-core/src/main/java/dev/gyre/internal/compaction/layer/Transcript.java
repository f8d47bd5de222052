package dev.gyre.internal.compaction.layer;

import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import java.util.List;

/** Messages as plain text. */
final class Transcript {
    private Transcript() {}

    static String of(List<Message> messages) {
        return of(messages, Integer.MAX_VALUE);
    }

    /** Leaves out the middle of each call and result that is longer than {@code toolChars}. */
    static String of(List<Message> messages, int toolChars) {
        StringBuilder text = new StringBuilder();
        for (Message message : messages) {
            String speaker = message.role() == Role.ASSISTANT ? "Assistant" : message.meta() ? "Note" : "User";
            for (Block block : message.content()) {
                text.append(
                        switch (block) {
                            case Block.Text prose -> entry(speaker, prose.text());
                            case Block.Thinking thinking -> entry("Thinking", thinking.text());
                            case Block.ToolCall call ->
                                entry("Call " + call.name(), ends(Json.write(call.input()), toolChars));
                            case Block.ToolResult result ->
                                entry(result.isError() ? "Error" : "Result", ends(result.text(), toolChars));
                            case Block.Image image -> entry(speaker, "(an image)");
                            case Block.Document document -> entry(speaker, "(a document)");
                            case Block.Native unknown -> "";
                        });
            }
        }
        return text.toString();
    }

    /** Returns the text, or if it is longer than the limit, its beginning and its end. */
    static String ends(String text, int limit) {
        return text.length() <= limit
                ? text
                : Texts.head(text, limit / 2) + "\n[… the middle is left out …]\n" + Texts.tail(text, limit / 2);
    }

    private static String entry(String heading, String body) {
        return body.isBlank() ? "" : "[" + heading + "]\n" + body + "\n";
    }
}
