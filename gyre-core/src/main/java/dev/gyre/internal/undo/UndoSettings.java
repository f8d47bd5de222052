package dev.gyre.internal.undo;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.session.Retention;
import java.time.Duration;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** The settings of this package, read each time they are needed so that a change takes effect at once. */
public record UndoSettings(Supplier<JsonNode> settings) {
    private static final long MEBIBYTE = 1 << 20;

    /** Returns the retention that the settings ask for. */
    public Retention retention() {
        return new Retention(
                Duration.ofDays(
                        number("retention", "days", Retention.DEFAULT.maxAge().toDays())),
                number("retention", "checkpointBytes", Retention.DEFAULT.checkpointBytes()));
    }

    boolean enabled() {
        return settings.get().path("checkpoints").path("enabled").asBoolean(true);
    }

    long maxFileBytes() {
        return number("checkpoints", "maxFileBytes", 10 * MEBIBYTE);
    }

    long maxFiles() {
        return number("checkpoints", "maxFiles", 50_000);
    }

    /** The default is lower where copies go to the heap or over the network. */
    long maxProjectBytes(boolean onLocalDisk) {
        return number("checkpoints", "maxProjectBytes", (onLocalDisk ? 512 : 64) * MEBIBYTE);
    }

    String commitTrailer() {
        return requireNonNullElse(Json.text(settings.get().path("attribution"), "commit"), "")
                .strip();
    }

    private long number(String group, String name, long fallback) {
        JsonNode value = settings.get().path(group).path(name);
        if (value.isMissingNode() || value.isNull()) {
            return fallback;
        }
        if (!value.isIntegralNumber() || !value.canConvertToLong() || value.longValue() < 1) {
            throw new GyreException(
                    "The setting " + group + "." + name + " must be a whole number above 0, not " + value + ".");
        }
        return value.longValue();
    }
}
