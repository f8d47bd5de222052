package dev.gyre.internal.mcp.client;

/**
 * The state of a connection at one moment.
 *
 * @param listing stays when a server that worked is lost, since the next call starts it again
 */
public record Snapshot(State state, String error, Listing listing) {
    /** The states, by the names of the host protocol. */
    public enum State {
        PENDING,
        CONNECTED,
        FAILED,
        NEEDS_AUTH,
        DISABLED
    }

    public static final Snapshot DISABLED = new Snapshot(State.DISABLED, "", Listing.EMPTY);
}
