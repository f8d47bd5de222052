package dev.gyre.error;

/** Another engine, in this process or another, has the session open. It can be forked, or resumed once that one closes. */
public final class SessionBusyException extends GyreException {
    public SessionBusyException(String message) {
        super(message);
    }
}
