package dev.gyre.internal.model.openai;

import dev.gyre.internal.model.wire.Encodings;
import dev.gyre.internal.model.wire.JsonPieces;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.node.ArrayNode;

/** Writes a history for the APIs in which one message may become several items. */
final class Histories {
    private Histories() {}

    static void write(
            JsonPieces body,
            Encodings.Memo memo,
            List<Message> messages,
            Function<List<Block>, ArrayNode> fromUser,
            Function<List<Block>, ArrayNode> fromAssistant) {
        for (Message message : messages) {
            body.add(memo.ofAll(message.content(), message.role() == Role.USER ? fromUser : fromAssistant));
        }
    }
}
