package dev.gyre.internal.undo;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.settings.Setting;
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
                Duration.ofDays(get("retention", "days")
                        .amount(Retention.DEFAULT.maxAge().toDays())),
                get("retention", "checkpointBytes").amount(Retention.DEFAULT.checkpointBytes()));
    }

    boolean enabled() {
        return get("checkpoints", "enabled").flag(true);
    }

    long maxFileBytes() {
        return get("checkpoints", "maxFileBytes").amount(10 * MEBIBYTE);
    }

    long maxFiles() {
        return get("checkpoints", "maxFiles").amount(50_000);
    }

    /** The default is lower where copies go to the heap or over the network. */
    long maxProjectBytes(boolean onLocalDisk) {
        return get("checkpoints", "maxProjectBytes").amount((onLocalDisk ? 512 : 64) * MEBIBYTE);
    }

    String commitTrailer() {
        return requireNonNullElse(Json.text(settings.get().path("attribution"), "commit"), "")
                .strip();
    }

    private Setting get(String group, String name) {
        return Setting.of(settings.get(), group).get(name);
    }
}
