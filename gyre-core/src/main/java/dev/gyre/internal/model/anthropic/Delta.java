package dev.gyre.internal.model.anthropic;

import dev.gyre.internal.model.wire.EventSource;
import dev.gyre.model.StreamEvent;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** An event that adds text to a block. Nearly all events are these, so they are read without building a tree. */
record Delta(int index, StreamEvent.Kind kind, String text) {

    /** Returns null if the event is of any other type. */
    static @Nullable Delta read(EventSource.Data data) {
        int index = -1;
        StreamEvent.Kind kind = null;
        String text = null;
        try (JsonParser json = data.parser()) {
            json.nextToken();
            for (String field = json.nextName(); field != null; field = json.nextName()) {
                JsonToken value = json.nextToken();
                if (value == JsonToken.VALUE_NUMBER_INT && field.equals("index")) {
                    index = json.getIntValue();
                } else if (value == JsonToken.START_OBJECT && field.equals("delta")) {
                    for (String inner = json.nextName(); inner != null; inner = json.nextName()) {
                        StreamEvent.Kind found = kindOf(inner);
                        if (json.nextToken() == JsonToken.VALUE_STRING && found != null) {
                            kind = found;
                            text = json.getString();
                        }
                        json.skipChildren();
                    }
                } else {
                    json.skipChildren();
                }
            }
        }
        return index < 0 || kind == null || text == null ? null : new Delta(index, kind, text);
    }

    private static StreamEvent.@Nullable Kind kindOf(String field) {
        return switch (field) {
            case "text" -> StreamEvent.Kind.TEXT;
            case "thinking" -> StreamEvent.Kind.THINKING;
            case "partial_json" -> StreamEvent.Kind.TOOL_INPUT;
            default -> null;
        };
    }
}
