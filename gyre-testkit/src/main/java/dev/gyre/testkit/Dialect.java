package dev.gyre.testkit;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import tools.jackson.databind.JsonNode;

/** One model API's wire format and rules. Each server has its own instance, which many threads use at once. */
interface Dialect {
    /** Returns whether POST requests to this path are in this dialect. */
    boolean serves(String path);

    /** Returns the variables that point a client of this API at the server. */
    Map<String, String> environment(String url);

    /** Reads a request without judging it, so it must put up with any JSON. */
    Exchange read(Incoming request);

    JsonNode errorBody(Answer.Failure failure);

    /** Returns the error for a prompt that does not fit the window. */
    Answer overflow(int tokens, int window);

    /** Returns the event that reports an overload in the middle of a stream. */
    Frame.Event overload();

    /** Returns what a GET of this path gives, such as a list of models that tells their window. */
    default Optional<JsonNode> page(String path, int window) {
        return Optional.empty();
    }

    default boolean streams(Incoming request) {
        return request.body().path("stream").asBoolean(false);
    }

    default String streamType() {
        return "text/event-stream";
    }

    default byte[] encode(Frame.Event event) {
        return event.bytes();
    }

    /** A parsed request. Header names are in lower case. */
    record Incoming(String path, Map<String, String> headers, JsonNode body, Instant time) {}

    /** One request, and the replies to it. */
    interface Exchange {
        /** Throws a {@link BrokenRule} if the real API would refuse the request. */
        void check();

        /** Returns the response to a request that needs no model, such as a token count. */
        default Optional<JsonNode> immediateResponse() {
            return Optional.empty();
        }

        Tokens tokens();

        String system();

        List<String> toolNames();

        String lastUserText();

        SequencedMap<String, ToolResult> results();

        /** Notes that a reply to the request begins, which is when the real API fills its cache. */
        default void accept(Answer answer) {}

        List<Frame> stream(Answer answer);

        JsonNode whole(Answer answer);
    }
}
