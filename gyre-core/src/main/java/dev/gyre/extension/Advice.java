package dev.gyre.extension;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an extension says of a call. The strictest ruling of all extensions counts.
 *
 * @param input replaces the model's input, if given
 * @param note is added to the call's result, unless it is empty
 */
public record Advice(Ruling ruling, String reason, @Nullable ObjectNode input, String note) {
    public static final Advice NONE = new Advice(Ruling.NONE, "", null, "");

    /** From the mildest to the strictest. */
    public enum Ruling {
        NONE,
        /** Spares a question. Deny and ask rules still hold. */
        ALLOW,
        ASK,
        DEFER,
        DENY,
        /** The guard itself is broken. The call fails, but is not listed as denied. */
        FAIL
    }

    public static Advice of(Ruling ruling, String reason) {
        return new Advice(ruling, reason, null, "");
    }

    /** Joins two pieces of advice: the stricter ruling, the later input, and both notes. */
    public Advice and(Advice other) {
        Advice stricter = other.ruling.compareTo(ruling) > 0 ? other : this;
        return new Advice(
                stricter.ruling,
                stricter.reason,
                other.input == null ? input : other.input,
                (note + "\n" + other.note).strip());
    }
}
