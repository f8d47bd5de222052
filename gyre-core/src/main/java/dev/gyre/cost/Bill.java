package dev.gyre.cost;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Charges added up by model, in the order in which the models were first used. */
public record Bill(List<Charge> charges) {
    public static final Bill EMPTY = new Bill(List.of());

    public Bill {
        charges = List.copyOf(charges);
    }

    public Bill plus(List<Charge> more) {
        Map<String, Charge> byModel = new LinkedHashMap<>();
        charges.forEach(charge -> byModel.put(charge.model(), charge));
        more.forEach(charge -> byModel.merge(charge.model(), charge, Charge::plus));
        return new Bill(List.copyOf(byModel.values()));
    }

    public Usage usage() {
        return charges.stream().map(Charge::usage).reduce(Usage.NONE, Usage::plus);
    }

    /** Returns the total in dollars, or nothing if a model with no known price was used. */
    public Optional<BigDecimal> usd() {
        BigDecimal total = BigDecimal.ZERO;
        for (Charge charge : charges) {
            if (charge.usd() == null) {
                return Optional.empty();
            }
            total = total.add(charge.usd());
        }
        return Optional.of(total);
    }

    /** Returns the share of all input that was read from the prompt cache, from 0 to 1. */
    public double cacheHitRate() {
        Usage usage = usage();
        return usage.prompt() == 0 ? 0 : (double) usage.cacheRead() / usage.prompt();
    }
}
