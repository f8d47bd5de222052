package dev.gyre.error;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause in words fit to show to a user, with no stack trace. */
public class GyreException extends RuntimeException {
    public GyreException(String message) {
        super(message);
    }

    public GyreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
