package dev.gyre.internal.cloud;

import dev.gyre.internal.model.wire.EventSource;
import dev.gyre.internal.model.wire.Failures;
import dev.gyre.internal.support.Json;
import dev.gyre.model.ModelException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.eventstream.HeaderValue;
import software.amazon.awssdk.eventstream.Message;
import software.amazon.awssdk.eventstream.MessageDecoder;
import tools.jackson.databind.JsonNode;

/** Unwraps the events of the Messages API from Bedrock's binary stream. */
final class AwsEvents implements EventSource {
    private static final Map<String, Integer> STATUS_OF_EXCEPTION =
            Map.of("validationException", 400, "throttlingException", 429, "serviceUnavailableException", 503);

    private final InputStream in;
    private final byte[] buffer = new byte[8192];
    private final Queue<Message> frames = new ArrayDeque<>();
    private final MessageDecoder decoder = new MessageDecoder(frames::add);

    AwsEvents(InputStream in) {
        this.in = in;
    }

    @Override
    public @Nullable Data next() throws IOException, ModelException {
        try {
            while (frames.isEmpty()) {
                int count = in.read(buffer);
                if (count < 0) {
                    return null;
                }
                decoder.feed(buffer, 0, count);
            }
            return unwrap(frames.remove());
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new IOException("a frame of the stream is damaged", e);
        }
    }

    private static Data unwrap(Message frame) throws ModelException {
        JsonNode payload = Json.parse(frame.getPayload());
        if (!header(frame, ":message-type").equals("event")) {
            String type = header(frame, ":exception-type");
            throw Failures.ofEvent(Json.object()
                    .put("code", STATUS_OF_EXCEPTION.getOrDefault(type, 500))
                    .put("message", payload.path("message").asString(type + header(frame, ":error-message"))));
        }
        byte[] event = Base64.getDecoder().decode(payload.path("bytes").asString(""));
        return new Data(event, 0, event.length);
    }

    private static String header(Message frame, String name) {
        HeaderValue value = frame.getHeaders().get(name);
        return value == null ? "" : value.getString();
    }
}
