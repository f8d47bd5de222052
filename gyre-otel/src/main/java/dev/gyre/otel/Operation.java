package dev.gyre.otel;

import dev.gyre.cost.Bill;
import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.internal.support.Texts;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A turn, a request or a call that is under way. Closing it ends its span and records its duration. */
final class Operation implements AutoCloseable {
    private final long start = System.nanoTime();
    private final Span span;
    private final Metrics metrics;
    private final boolean withContent;
    private volatile Attributes series;

    /** Takes the attributes that the span shares with the metrics. */
    Operation(Span span, Attributes series, Metrics metrics, boolean withContent) {
        this.span = span;
        this.series = series;
        this.metrics = metrics;
        this.withContent = withContent;
    }

    Span span() {
        return span;
    }

    /** All text of the conversation goes through here or {@link #fail}. */
    void content(AttributeKey<String> key, Supplier<String> text) {
        if (withContent && span.isRecording()) {
            span.setAttribute(key, text.get());
        }
    }

    /** The message counts as content, since errors quote prompts, paths and output. */
    void fail(String type, String message) {
        span.setAttribute(Keys.ERROR_TYPE, type)
                .setStatus(StatusCode.ERROR, withContent ? ContentJson.cut(message) : "");
        series = series.toBuilder().put(Keys.ERROR_TYPE, type).build();
    }

    void fail(RuntimeException failure) {
        fail(failure.getClass().getName(), Texts.describe(failure));
    }

    void used(Usage usage) {
        span.setAttribute(Keys.INPUT_TOKENS, usage.prompt())
                .setAttribute(Keys.OUTPUT_TOKENS, usage.output())
                .setAttribute(Keys.CACHE_READ_TOKENS, usage.cacheRead())
                .setAttribute(Keys.CACHE_WRITE_TOKENS, usage.cacheWrite());
    }

    void billed(List<Charge> charges) {
        if (!charges.isEmpty()) {
            charges.forEach(charge -> metrics.billed(charge, series));
            Bill bill = new Bill(charges);
            used(bill.usage());
            bill.usd().ifPresent(usd -> span.setAttribute(Keys.COST, usd.doubleValue()));
        }
    }

    @Override
    public void close() {
        metrics.took(Duration.ofNanos(System.nanoTime() - start), series);
        span.end();
    }
}
