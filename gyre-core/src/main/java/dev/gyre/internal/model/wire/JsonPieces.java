package dev.gyre.internal.model.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.support.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Builds a JSON object from values that are already encoded, without copying them. */
public final class JsonPieces {
    private static final byte[] COMMA = {','};
    private static final byte[] END_ARRAY = {']'};
    private static final byte[] END_OBJECT = {'}'};
    private static final byte[] END_NESTED = {']', '}'};

    private final List<byte[]> pieces = new ArrayList<>();
    private boolean atFirstElement;

    /** Starts an object with these fields, of which there must be at least one. */
    public JsonPieces(ObjectNode fields) {
        byte[] whole = Json.wellFormedBytes(fields);
        pieces.add(Arrays.copyOf(whole, whole.length - 1));
    }

    /** Adds a field that holds these values, unless there are none. */
    public JsonPieces array(String field, List<byte[]> values) {
        if (!values.isEmpty()) {
            startArray(field);
            values.forEach(this::add);
            endArray();
        }
        return this;
    }

    public void startArray(String field) {
        pieces.add((",\"" + field + "\":[").getBytes(UTF_8));
        atFirstElement = true;
    }

    /** Adds to the open array. No bytes add nothing. */
    public void add(byte[] value) {
        if (value.length == 0) {
            return;
        }
        if (!atFirstElement) {
            pieces.add(COMMA);
        }
        pieces.add(value);
        atFirstElement = false;
    }

    /** Adds an object whose last field is an array: its start up to the opening bracket, and then the array's values. */
    public void addNested(byte[] start, byte[] values) {
        add(start);
        pieces.add(values);
        pieces.add(END_NESTED);
    }

    public void endArray() {
        pieces.add(END_ARRAY);
        atFirstElement = false;
    }

    public List<byte[]> finish() {
        pieces.add(END_OBJECT);
        return pieces;
    }
}
