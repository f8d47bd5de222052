package dev.gyre.testkit;

import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A request as the model received it. */
public final class Request {
    private static final Pattern SUMMARY_WORDS =
            Pattern.compile("(?i)\\bsummari[sz]e\\b|\\b(?:write|give|make|create|produce)\\b[^.]{0,60}\\bsummary\\b");

    private final Dialect.Incoming incoming;
    private final Dialect.Exchange exchange;

    Request(Dialect.Incoming incoming, Dialect.Exchange exchange) {
        this.incoming = incoming;
        this.exchange = exchange;
    }

    public String path() {
        return incoming.path();
    }

    public JsonNode body() {
        return incoming.body();
    }

    /** Returns the headers, under lower-case names. */
    public Map<String, String> headers() {
        return incoming.headers();
    }

    public String model() {
        return Wire.text(body(), "model");
    }

    /** Returns whether any string in the body contains the text, which needs no JSON escapes. */
    public boolean contains(String text) {
        return Wire.anyString(body(), value -> value.contains(text));
    }

    /** Returns the text of the system prompt. */
    public String system() {
        return exchange.system();
    }

    public List<String> toolNames() {
        return exchange.toolNames();
    }

    /** Returns the last text of the last user message, or "" if that message has only results. */
    public String lastUserText() {
        return exchange.lastUserText();
    }

    /** Returns the results in the whole history by call id, oldest first. */
    public SequencedMap<String, ToolResult> results() {
        return exchange.results();
    }

    /** Returns the result of a call, or throws an {@link AssertionError} if the request has none. */
    public ToolResult resultOf(String callId) {
        ToolResult result = results().get(callId);
        if (result == null) {
            throw new AssertionError(
                    "No result for " + callId + " among " + results().keySet());
        }
        return result;
    }

    /** Returns the result of the answer's first call. */
    public ToolResult resultOf(Answer answer) {
        return resultOf(answer.callId());
    }

    public ToolResult resultOf(Part.Call call) {
        return resultOf(call.id());
    }

    public Tokens tokens() {
        return exchange.tokens();
    }

    /** Judges by wording whether the last user text, or a system prompt without tools, asks for a summary. */
    public boolean asksForSummary() {
        return SUMMARY_WORDS.matcher(lastUserText()).find()
                || (toolNames().isEmpty() && SUMMARY_WORDS.matcher(system()).find());
    }

    @Override
    public String toString() {
        return path() + " " + Wire.json(body());
    }
}
