package dev.gyre.temporal;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import io.grpc.Status;

/** Puts the failures of Temporal's client into words. */
final class TemporalErrors {
    private TemporalErrors() {}

    static GyreException explain(RuntimeException failure) {
        Status status = Status.fromThrowable(failure);
        String detail = status.getCode() == Status.Code.UNKNOWN
                ? Texts.describe(failure)
                : status.getCode() + ", "
                        + (status.getCause() == null ? status.getDescription() : Texts.describe(status.getCause()));
        return new GyreException("The call to Temporal failed (" + detail + ").", failure);
    }
}
