package dev.gyre.internal.model.anthropic;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.model.wire.EventSource;
import dev.gyre.internal.support.Json;
import dev.gyre.model.StreamEvent;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.async.ByteArrayFeeder;
import tools.jackson.core.exc.StreamReadException;

/**
 * Picks out the events that add text to a block. Nearly all events are these, so they are read without building a tree,
 * and by one parser, as making a parser costs as much as reading an event. For one reply.
 */
final class DeltaReader implements AutoCloseable {
    record Delta(int index, StreamEvent.Kind kind, String text) {}

    /** By the field that holds the text. */
    private static final Map<String, StreamEvent.Kind> KINDS = Map.of(
            "text", StreamEvent.Kind.TEXT,
            "thinking", StreamEvent.Kind.THINKING,
            "partial_json", StreamEvent.Kind.TOOL_INPUT);

    private final JsonParser json = Json.fedParser();
    private int index;
    private StreamEvent.@Nullable Kind kind;
    private String text = "";

    /** Returns null if the event is of any other type. */
    @Nullable
    Delta read(EventSource.Data data) {
        index = -1;
        kind = null;
        data.feed((ByteArrayFeeder) json.nonBlockingInputFeeder());
        int values = 0;
        for (JsonToken token = json.nextToken(); token != JsonToken.NOT_AVAILABLE; token = json.nextToken()) {
            TokenStreamContext place = json.streamReadContext();
            note(token, place);
            values += place.inRoot() ? 1 : 0;
        }
        if (values > 1 || !json.streamReadContext().inRoot()) {
            throw new StreamReadException(json, "An event does not hold one whole JSON value");
        }
        return index < 0 || kind == null ? null : new Delta(index, kind, text);
    }

    @Override
    public void close() {
        json.close();
    }

    private void note(JsonToken token, TokenStreamContext place) {
        if (token == JsonToken.VALUE_NUMBER_INT
                && place.getNestingDepth() == 1
                && "index".equals(place.currentName())) {
            index = json.getIntValue();
        } else if (token == JsonToken.VALUE_STRING
                && place.getNestingDepth() == 2
                && "delta".equals(place.getParent().currentName())) {
            StreamEvent.Kind found = KINDS.get(requireNonNullElse(place.currentName(), ""));
            if (found != null) {
                kind = found;
                text = json.getString();
            }
        }
    }
}
