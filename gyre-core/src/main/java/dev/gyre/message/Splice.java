package dev.gyre.message;

import java.util.List;

/** Replaces a run of messages, from {@code firstId} to {@code lastId} with both included, by others or by none. */
public record Splice(String firstId, String lastId, List<Message> replacement) {
    public Splice {
        replacement = List.copyOf(replacement);
    }

    /** Replaces the message that has the same id. */
    public static Splice replacing(Message message) {
        return new Splice(message.id(), message.id(), List.of(message));
    }
}
