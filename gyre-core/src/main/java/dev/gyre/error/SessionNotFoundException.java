package dev.gyre.error;

/** The store has no session with the id that was asked for, or none to continue. */
public final class SessionNotFoundException extends GyreException {
    public SessionNotFoundException(String message) {
        super(message);
    }
}
