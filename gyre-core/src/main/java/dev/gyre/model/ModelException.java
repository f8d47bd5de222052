package dev.gyre.model;

import dev.gyre.cost.Charge;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A failed attempt at a reply. The message is fit to show to a user and holds no credential. */
public final class ModelException extends Exception {
    /** The classes of failure that the engine tells apart. */
    public enum Kind {
        AUTHENTICATION_FAILED(false),
        BILLING_ERROR(false),
        MODEL_NOT_FOUND(false),
        INVALID_REQUEST(false),
        RATE_LIMIT(true),
        OVERLOADED(true),
        SERVER_ERROR(true),
        /** No connection, a broken stream, or silence beyond the idle limit. */
        CONNECTION(true),
        /** Too many tokens, or too many bytes. */
        PROMPT_TOO_LONG(false),
        /** The history's reasoning blocks were refused. */
        REASONING_REJECTED(false),
        /** An image or a document in the history was refused. */
        MEDIA_REJECTED(false),
        INTERRUPTED(false);

        private final boolean passing;

        Kind(boolean passing) {
            this.passing = passing;
        }
    }

    /** What the server said of a prompt that was too long, in tokens. Zero stands for a figure that it left out. */
    public record Overflow(long prompt, long window) {}

    private final Kind kind;
    private boolean retryable;
    private @Nullable Integer status;
    private @Nullable Duration retryAfter;
    private Overflow overflow = new Overflow(0, 0);
    private List<Charge> charges = List.of();

    public ModelException(Kind kind, String message) {
        this(kind, message, null);
    }

    public ModelException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
        this.retryable = kind.passing;
    }

    public Kind kind() {
        return kind;
    }

    /** Returns whether the same request may succeed later. */
    public boolean retryable() {
        return retryable;
    }

    /** Returns the HTTP status, if the server answered with one that is not a success. */
    public @Nullable Integer status() {
        return status;
    }

    public @Nullable Duration retryAfter() {
        return retryAfter;
    }

    public Overflow overflow() {
        return overflow;
    }

    /** Returns what the attempt was billed before it failed. */
    public List<Charge> charges() {
        return charges;
    }

    public ModelException withRetryable(boolean value) {
        retryable = value;
        return this;
    }

    public ModelException withStatus(int value) {
        status = value;
        return this;
    }

    public ModelException withRetryAfter(@Nullable Duration value) {
        retryAfter = value;
        return this;
    }

    public ModelException withOverflow(Overflow value) {
        overflow = value;
        return this;
    }

    public ModelException withCharges(List<Charge> value) {
        charges = List.copyOf(value);
        return this;
    }
}
