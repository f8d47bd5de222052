package dev.gyre.otel;

import dev.gyre.cost.Charge;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleCounter;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongHistogram;
import io.opentelemetry.api.metrics.Meter;
import java.time.Duration;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The instruments. Their attributes hold no ids, so the number of series does not grow with use. Thread-safe. */
final class Metrics {
    private final DoubleHistogram duration;
    private final LongHistogram tokens;
    private final DoubleCounter cost;

    Metrics(Meter meter) {
        duration = meter.histogramBuilder("gen_ai.client.operation.duration")
                .setDescription("How long turns, model requests and tool calls take.")
                .setUnit("s")
                .setExplicitBucketBoundariesAdvice(
                        Stream.iterate(0.01, bound -> bound * 2).limit(18).toList())
                .build();
        tokens = meter.histogramBuilder("gen_ai.client.token.usage")
                .setDescription("The tokens that a model request was billed for.")
                .setUnit("{token}")
                .ofLongs()
                .setExplicitBucketBoundariesAdvice(LongStream.iterate(1, bound -> bound * 4)
                        .limit(14)
                        .boxed()
                        .toList())
                .build();
        cost = meter.counterBuilder("gyre.cost")
                .setDescription("What model requests cost, where the price is known.")
                .setUnit("USD")
                .ofDoubles()
                .build();
    }

    void took(Duration time, Attributes operation) {
        duration.record(time.toNanos() / 1e9, operation);
    }

    void billed(Charge charge, Attributes operation) {
        tokens.record(
                charge.usage().prompt(),
                operation.toBuilder().put(Keys.TOKEN_TYPE, "input").build());
        tokens.record(
                charge.usage().output(),
                operation.toBuilder().put(Keys.TOKEN_TYPE, "output").build());
        if (charge.usd() != null) {
            cost.add(charge.usd().doubleValue(), operation);
        }
    }
}
