package dev.gyre.event;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Names;

/** A turn ended without the answer that its caller insisted on. */
public final class TurnFailedException extends GyreException {
    private final Result result;

    public TurnFailedException(Result result) {
        super("The turn ended without an answer (" + Names.of(result.reason()) + "). "
                + String.join(" ", result.errors()));
        this.result = result;
    }

    public Result result() {
        return result;
    }
}
