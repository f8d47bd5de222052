/** Reports turns, model requests and tool calls to OpenTelemetry. */
@NullMarked
package dev.gyre.otel;

import org.jspecify.annotations.NullMarked;
