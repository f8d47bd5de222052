package dev.gyre.otel;

import dev.gyre.Gyre;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Tracer;

/**
 * Spans and metrics by OpenTelemetry's conventions for generative AI. Immutable: one can serve many engines.
 *
 * {@snippet :
 * Telemetry telemetry = Telemetry.of(openTelemetry);
 * QueryEngine engine = gyre.engine(repo).extension(telemetry).open();
 * }
 */
public final class Telemetry implements Extension.Factory {
    private static final String SCOPE = "dev.gyre";

    private final Tracer tracer;
    private final Metrics metrics;
    private final boolean withContent;

    private Telemetry(Tracer tracer, Metrics metrics, boolean withContent) {
        this.tracer = tracer;
        this.metrics = metrics;
        this.withContent = withContent;
    }

    /** Reports names, counts and times, and no text of the conversation. */
    public static Telemetry of(OpenTelemetry openTelemetry) {
        return new Telemetry(
                openTelemetry.getTracer(SCOPE, Gyre.version()),
                new Metrics(openTelemetry
                        .meterBuilder(SCOPE)
                        .setInstrumentationVersion(Gyre.version())
                        .build()),
                false);
    }

    /** Also records prompts, replies, the input and output of calls, and error messages. Any of them may hold secrets. */
    public Telemetry withContent() {
        return new Telemetry(tracer, metrics, true);
    }

    @Override
    public Extension create(ExtensionContext context) {
        return new Tracing(context, tracer, metrics, withContent);
    }
}
