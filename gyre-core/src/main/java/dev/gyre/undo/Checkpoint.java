package dev.gyre.undo;

import java.time.Instant;

/**
 * A user message, as a point to go back to.
 *
 * @param messageId the handle for rewinding
 * @param time when its turn began
 * @param prompt the start of its text
 * @param undone whether a rewind has taken it out of the conversation. Files can still be taken back to it.
 */
public record Checkpoint(String messageId, Instant time, String prompt, boolean undone) {}
