package dev.gyre.internal.model.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.support.Json;
import dev.gyre.model.ModelException;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.async.ByteArrayFeeder;
import tools.jackson.databind.JsonNode;

/** The events of a streamed reply. */
public interface EventSource {

    /** Returns the next event's data, which is valid until the next call, or null at the end of the stream. */
    @Nullable
    Data next() throws IOException, ModelException;

    /** A slice of a buffer that holds UTF-8 text, most often JSON. */
    final class Data {
        private final byte[] buffer;
        private final int offset;
        private final int length;

        public Data(byte[] buffer, int offset, int length) {
            this.buffer = buffer;
            this.offset = offset;
            this.length = length;
        }

        public void feed(ByteArrayFeeder parser) {
            parser.feedInput(buffer, offset, offset + length);
        }

        public JsonNode tree() {
            return Json.parse(buffer, offset, length);
        }

        public boolean is(byte[] text) {
            return Arrays.equals(buffer, offset, offset + length, text, 0, text.length);
        }

        public String text() {
            return new String(buffer, offset, length, UTF_8);
        }
    }
}
