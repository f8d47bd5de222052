package dev.gyre.model;

/** Why a model stopped. In lower case, the names are those of the Anthropic Messages API. */
public enum StopReason {
    END_TURN,
    TOOL_USE,
    STOP_SEQUENCE,
    MAX_TOKENS,
    MODEL_CONTEXT_WINDOW_EXCEEDED,
    PAUSE_TURN,
    REFUSAL,
    SCHEMA_ENFORCEMENT_FAILED,
    COMPACTION,
    SERVER_TIMEOUT,
    UNKNOWN;

    /** Returns whether the reply ran into the output limit or the window. */
    public boolean isCutOff() {
        return this == MAX_TOKENS || this == MODEL_CONTEXT_WINDOW_EXCEEDED;
    }
}
