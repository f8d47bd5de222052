package dev.gyre.cli.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.QueryEngine;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes whole lines of JSON in UTF-8, from any thread. Nothing leaves the buffer until {@link #flush}. */
public final class JsonLineWriter {
    private final PrintStream out;
    private final EventJson json;
    private volatile String sessionId = "";

    public JsonLineWriter(PrintStream out, EventJson json) {
        this.out = out;
        this.json = json;
    }

    /** Makes a writer for the events of one engine. */
    public static JsonLineWriter of(PrintStream out, Supplier<QueryEngine> engine) {
        return new JsonLineWriter(
                out,
                new EventJson(name -> Optional.of(engine.get().model())
                        .filter(model -> model.name().equals(name))
                        .or(() -> engine.get().models().stream()
                                .filter(model -> model.name().equals(name))
                                .findFirst())));
    }

    public void write(Event event) {
        switch (event) {
            case Event.Partial partial -> writePartial(partial);
            case Event.Init init -> writeMessages(init, init.sessionId());
            case Result result -> writeMessages(result, result.sessionId());
            default -> writeMessages(event, sessionId);
        }
    }

    /** Writes a message of the conversation, with the ids that each must have. */
    public void writeMessage(ObjectNode message) {
        message.put("session_id", sessionId);
        writeLine(message.has("uuid") ? message : message.put("uuid", Ids.next()));
    }

    public void writeLine(JsonNode line) {
        byte[] bytes = Json.bytes(line);
        byte[] whole = Arrays.copyOf(bytes, bytes.length + 1);
        whole[bytes.length] = '\n';
        out.writeBytes(whole);
    }

    /** Flushes, and returns false if the reader has gone. */
    public boolean flush() {
        return !out.checkError();
    }

    private void writeMessages(Event event, String session) {
        sessionId = session;
        json.messages(event, null).forEach(this::writeMessage);
    }

    /** The piece is JSON already and the ids need no escapes, so the hot path of a stream builds no tree. */
    private void writePartial(Event.Partial partial) {
        out.writeBytes(("{\"type\":\"stream_event\",\"event\":"
                        + partial.event().json() + ",\"parent_tool_use_id\":null,\"session_id\":\"" + sessionId
                        + "\",\"uuid\":\"" + Ids.next() + "\"}\n")
                .getBytes(UTF_8));
    }
}
