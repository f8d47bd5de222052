package dev.gyre.message;

/** Who wrote a message. Tool results and the engine's own notes count as the user's. */
public enum Role {
    USER,
    ASSISTANT
}
