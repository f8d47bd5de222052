package dev.gyre.model;

/**
 * A piece of a reply that is still arriving.
 *
 * @param text what the event adds, or empty for {@link Kind#OTHER}
 * @param json the event in the shape of the Anthropic Messages API, whatever the provider: valid JSON on one line
 */
public record StreamEvent(Kind kind, String text, String json) {
    /** What an event adds to. */
    public enum Kind {
        TEXT,
        THINKING,
        TOOL_INPUT,
        OTHER
    }
}
