package dev.gyre.internal.loop;

import java.util.Optional;

/** What reaches a turn from outside while it runs. */
public interface Inbox {
    /** Appends the waiting notes and prompts to the journal. */
    void deliver();

    /** Returns whether a prompt waits, or a subagent's report. It first waits for subagents in the background. */
    boolean awaitInput();

    /** Returns why an extension wants the turn to end, if one does. */
    Optional<String> stopReason();
}
