package dev.gyre.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import tools.jackson.databind.JsonNode;

/** One step of a streamed response. */
sealed interface Frame {
    /** A server-sent event. An empty name leaves out the {@code event:} line. */
    record Event(String name, String data) implements Frame {
        /** Returns an event that is named after its own {@code type}. */
        static Event typed(JsonNode data) {
            return new Event(Wire.type(data), Wire.json(data));
        }

        byte[] bytes() {
            return ((name.isEmpty() ? "" : "event: " + name + "\n") + "data: " + data + "\n\n").getBytes(UTF_8);
        }
    }

    record Hold(Part.Wait until) implements Frame {}
}
