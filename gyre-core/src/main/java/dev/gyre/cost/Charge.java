package dev.gyre.cost;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What was billed for one model.
 *
 * @param usd null if the model's price is not known
 */
public record Charge(String model, Usage usage, @Nullable BigDecimal usd) {
    /** Adds another charge for the same model. */
    public Charge plus(Charge other) {
        return new Charge(model, usage.plus(other.usage), usd == null || other.usd == null ? null : usd.add(other.usd));
    }
}
