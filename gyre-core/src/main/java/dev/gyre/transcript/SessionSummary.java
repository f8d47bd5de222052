package dev.gyre.transcript;

import dev.gyre.session.SessionInfo;

/**
 * A stored session, for a list.
 *
 * @param title the start of its first prompt
 */
public record SessionSummary(SessionInfo info, String title) {}
