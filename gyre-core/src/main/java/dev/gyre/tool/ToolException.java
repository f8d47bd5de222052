package dev.gyre.tool;

import dev.gyre.error.GyreException;

/** A call that cannot be carried out. The message goes to the model as it is, so it should say what to do instead. */
public final class ToolException extends GyreException {
    public ToolException(String message) {
        super(message);
    }

    public ToolException(String message, Throwable cause) {
        super(message, cause);
    }
}
