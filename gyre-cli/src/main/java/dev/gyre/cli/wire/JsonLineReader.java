package dev.gyre.cli.wire;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads one JSON value a line. A line that is malformed or too long costs that line alone. For one thread. */
public final class JsonLineReader {
    /** Twice what one model request may hold. */
    private static final int MAX_LINE_BYTES = 64 * 1024 * 1024;

    private final InputStream in;
    private long lineNumber;

    public JsonLineReader(InputStream in) {
        this.in = new BufferedInputStream(in);
    }

    /**
     * Reads a line and hands it to one of the two. A {@code GyreException} from the handler is a problem with the line.
     *
     * @return false at the end of the input
     */
    public boolean next(Consumer<JsonNode> handler, Consumer<String> onProblem) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        long length = 0;
        int last;
        while ((last = in.read()) != -1 && last != '\n') {
            if (length++ < MAX_LINE_BYTES) {
                line.write(last);
            }
        }
        lineNumber++;
        try {
            if (length > MAX_LINE_BYTES) {
                throw new GyreException("it is longer than " + (MAX_LINE_BYTES >> 20) + " MB");
            }
            JsonNode message = Json.parse(line.toByteArray());
            if (!message.isMissingNode()) {
                handler.accept(message);
            }
        } catch (JacksonException e) {
            onProblem.accept(
                    "Line " + lineNumber + " of the input was skipped: it is not valid. " + e.getOriginalMessage());
        } catch (GyreException e) {
            onProblem.accept("Line " + lineNumber + " of the input was skipped: " + e.getMessage());
        }
        return last != -1;
    }
}
