package dev.gyre.internal.request;

import static java.util.Objects.requireNonNull;

import dev.gyre.cost.Bill;
import dev.gyre.cost.Charge;
import dev.gyre.cost.Prices;
import dev.gyre.error.GyreException;
import dev.gyre.event.Result;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.model.Model;
import dev.gyre.model.ModelOptions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A ceiling on what an engine and its subagents spend. Each request first reserves the most that it can cost: its
 * input as if none were cached, and an output limit that is lowered to fit what is left. Thread-safe.
 */
public final class Budget {
    private static final int MIN_OUTPUT_TOKENS = 1024;

    private final @Nullable BigDecimal ceiling;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition settled = lock.newCondition();
    private BigDecimal spent = BigDecimal.ZERO;
    private BigDecimal reserved = BigDecimal.ZERO;
    private int reservations;
    private int subagents;

    /** Money set aside for one request, and the output limit that it pays for. */
    record Reservation(BigDecimal usd, int maxTokens) {}

    /** Takes the ceiling in dollars, or null for none. */
    public Budget(@Nullable BigDecimal ceiling) {
        this.ceiling = ceiling;
    }

    /** Refuses a model whose spending could not be counted against the ceiling. */
    public void requirePrice(Model model) {
        if (ceiling != null && model.info().prices() == null) {
            throw new GyreException(
                    "A budget cannot be kept for " + model.info().name()
                            + ", whose price is not known. Give its price under \"models\" in the settings, or drop the budget.");
        }
    }

    /** Counts a subagent among those who share what is left, until the registration is closed. */
    public Cancellation.Registration share() {
        update(() -> subagents++);
        return () -> update(() -> subagents--);
    }

    /** Reserves a request, waiting for others to settle if only their reservations stand in the way. */
    Reservation reserve(Model model, ModelOptions options, long promptTokens, int maxTokens)
            throws InterruptedException {
        if (ceiling == null) {
            return new Reservation(BigDecimal.ZERO, maxTokens);
        }
        requirePrice(model);
        Prices prices = requireNonNull(model.info().prices()).at(promptTokens);
        Prices worst = options.fast() ? prices.times(BigDecimal.TWO) : prices;
        BigDecimal write =
                options.caching() == ModelOptions.Caching.ONE_HOUR ? worst.cacheWrite1h() : worst.cacheWrite5m();
        BigDecimal input = worst.input()
                .max(write)
                .multiply(BigDecimal.valueOf(promptTokens))
                .movePointLeft(6);
        BigDecimal perToken = worst.output().movePointLeft(6);
        BigDecimal least = input.add(perToken.multiply(BigDecimal.valueOf(Math.min(maxTokens, MIN_OUTPUT_TOKENS))));
        BigDecimal most = input.add(perToken.multiply(BigDecimal.valueOf(maxTokens)));
        lock.lock();
        try {
            while (ceiling.subtract(spent).subtract(reserved).compareTo(least) < 0) {
                if (reservations == 0) {
                    throw new Halt(
                            Result.Reason.BUDGET_EXHAUSTED,
                            "The budget of $%s cannot pay for another request: $%s is spent."
                                    .formatted(
                                            ceiling.toPlainString(),
                                            spent.stripTrailingZeros().toPlainString()));
                }
                settled.await();
            }
            BigDecimal claimants = BigDecimal.valueOf(Math.max(1, subagents - reservations));
            BigDecimal granted = ceiling.subtract(spent)
                    .subtract(reserved)
                    .divide(claimants, 12, RoundingMode.DOWN)
                    .max(least)
                    .min(most);
            reserved = reserved.add(granted);
            reservations++;
            return new Reservation(
                    granted,
                    granted.compareTo(most) == 0
                            ? maxTokens
                            : granted.subtract(input)
                                    .divide(perToken, 0, RoundingMode.DOWN)
                                    .intValue());
        } finally {
            lock.unlock();
        }
    }

    /** Frees a reservation and counts what was billed. A charge with no known price counts as the whole reservation. */
    void settle(Reservation reservation, List<Charge> charges) {
        if (ceiling != null) {
            update(() -> {
                reservations--;
                reserved = reserved.subtract(reservation.usd());
                spent = spent.add(new Bill(charges).usd().orElse(reservation.usd()));
            });
        }
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            settled.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
