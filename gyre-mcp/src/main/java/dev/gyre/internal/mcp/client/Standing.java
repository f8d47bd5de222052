package dev.gyre.internal.mcp.client;

/**
 * How a connection stands at one moment.
 *
 * @param catalog stays when a server that worked is lost, since the next call starts it again
 */
public record Standing(State state, String error, Catalog catalog) {
    /** The states, by the names of the host protocol. */
    public enum State {
        PENDING,
        CONNECTED,
        FAILED,
        NEEDS_AUTH,
        DISABLED
    }

    public static final Standing DISABLED = new Standing(State.DISABLED, "", Catalog.EMPTY);
}
