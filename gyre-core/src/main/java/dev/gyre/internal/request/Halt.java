package dev.gyre.internal.request;

import dev.gyre.event.Result;
import dev.gyre.internal.journal.Ending;
import dev.gyre.model.ModelException;

/** Ends the turn from wherever it has got to. */
public final class Halt extends RuntimeException {
    private final Ending ending;

    public Halt(Ending ending) {
        super(ending.error(), null, false, false);
        this.ending = ending;
    }

    public Halt(Result.Reason reason, String error) {
        this(new Ending(reason, error));
    }

    public static Halt interrupted() {
        return new Halt(Result.Reason.ABORTED_STREAMING, "The turn was interrupted.");
    }

    /** Ends the turn on a failure that neither a retry nor a repair has overcome. */
    public static Halt after(ModelException failure) {
        boolean tooLong = failure.kind() == ModelException.Kind.PROMPT_TOO_LONG;
        return new Halt(new Ending(
                tooLong ? Result.Reason.PROMPT_TOO_LONG : Result.Reason.API_ERROR,
                String.valueOf(failure.getMessage()),
                failure.status()));
    }

    public Ending ending() {
        return ending;
    }
}
