package dev.gyre.cli.wire;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.ByteLines;
import dev.gyre.internal.support.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads one JSON value a line. A line that is malformed or too long costs that line alone. For one thread. */
public final class JsonLineReader {
    /** Twice what one model request may hold. */
    private static final int MAX_LINE_BYTES = 64 * 1024 * 1024;

    private final ByteLines lines;
    private long lineNumber;

    public JsonLineReader(InputStream in) {
        this.lines = new ByteLines(in, MAX_LINE_BYTES);
    }

    /**
     * Reads a line and hands it to one of the two. A {@code GyreException} from the handler is a problem with the line.
     *
     * @return false at the end of the input
     */
    public boolean next(Consumer<JsonNode> handler, Consumer<String> onProblem) throws IOException {
        if (!lines.next()) {
            return false;
        }
        lineNumber++;
        try {
            if (lines.ending() == ByteLines.Ending.LIMIT) {
                throw new GyreException("it is longer than " + (MAX_LINE_BYTES >> 20) + " MB");
            }
            JsonNode message = Json.parse(lines.copy());
            if (!message.isMissingNode()) {
                handler.accept(message);
            }
        } catch (JacksonException e) {
            onProblem.accept(
                    "Line " + lineNumber + " of the input was skipped: it is not valid. " + e.getOriginalMessage());
        } catch (GyreException e) {
            onProblem.accept("Line " + lineNumber + " of the input was skipped: " + e.getMessage());
        }
        return true;
    }
}
