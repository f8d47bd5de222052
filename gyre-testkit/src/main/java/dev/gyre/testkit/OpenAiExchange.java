package dev.gyre.testkit;

import static dev.gyre.testkit.BrokenRule.require;
import static dev.gyre.testkit.Wire.object;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What requests to Chat Completions and to Responses have in common. No prompt cache is simulated for them. */
abstract class OpenAiExchange implements Dialect.Exchange {
    final Dialect.Incoming incoming;
    final JsonNode body;

    /** The messages or items. */
    final List<JsonNode> history;

    private final Set<String> calls = new HashSet<>();
    private final Set<String> openCalls = new HashSet<>();

    OpenAiExchange(Dialect.Incoming incoming, String historyField) {
        this.incoming = incoming;
        this.body = incoming.body();
        this.history = List.copyOf(body.path(historyField).values());
    }

    static JsonNode errorBody(Answer.Failure failure) {
        String code = failure.code().isEmpty() ? null : failure.code();
        return object("error", object("message", failure.message(), "type", failure.type(), "code", code));
    }

    /** Returns an opaque proof of some text, which a later request can be checked against. */
    static String seal(String text) {
        return "sealed-" + Integer.toHexString(text.hashCode());
    }

    @Override
    public Tokens tokens() {
        return Tokens.uncached(Wire.tokens(Wire.json(body).replaceAll("base64,[A-Za-z0-9+/=]+", "")));
    }

    @Override
    public List<String> toolNames() {
        return body.path("tools")
                .valueStream()
                .filter(tool -> Wire.type(tool).equals("function"))
                .map(tool -> Wire.text(tool.has("function") ? tool.path("function") : tool, "name"))
                .toList();
    }

    @Override
    public String lastUserText() {
        return history.isEmpty() || !Wire.text(history.getLast(), "role").equals("user")
                ? ""
                : Wire.textOf(history.getLast().path("content"));
    }

    /** These APIs have no flag for an error, so a result counts as one if its text starts with "Error". */
    final SequencedMap<String, ToolResult> results(String idField, String contentField) {
        SequencedMap<String, ToolResult> results = new LinkedHashMap<>();
        for (JsonNode item : history) {
            if (item.has(idField) && item.has(contentField)) {
                String text = Wire.textOf(item.path(contentField));
                results.put(
                        Wire.text(item, idField),
                        new ToolResult(text, text.startsWith("Error"), item.path(contentField)));
            }
        }
        return results;
    }

    final void checkCommonRules(boolean needsKey) {
        if (needsKey && !incoming.headers().getOrDefault("authorization", "").startsWith("Bearer ")) {
            throw new BrokenRule(401, "invalid_request_error", "You did not provide an API key.");
        }
        require(!Wire.text(body, "model").isEmpty(), "model", "is required");
        require(!history.isEmpty(), "", "the conversation is empty");
        require(!body.has("tools") || !body.path("tools").isEmpty(), "tools", "must not be empty");
        require(toolNames().stream().allMatch(name -> name.matches("[\\w-]{1,64}")), "tools", "a name is not allowed");
        require(Set.copyOf(toolNames()).size() == toolNames().size(), "tools", "names must be unique");
        calls.clear();
    }

    final void openCall(String id, JsonNode function) {
        require(
                !id.isEmpty() && id.length() <= 40 && calls.add(id),
                "",
                "a call's id must be unique, of 1 to 40 characters: " + id);
        require(
                function.path("arguments").isString()
                        && !Wire.text(function, "name").isEmpty(),
                "",
                "a call needs a name, and arguments as a string");
        openCalls.add(id);
    }

    final void answerCall(String id) {
        require(openCalls.remove(id), "", "no open tool call has the id " + id);
    }

    final void requireNoOpenCalls() {
        require(openCalls.isEmpty(), "", "these tool calls have no output: " + openCalls);
    }

    /** Returns the usage under the given names. The input count includes what was cached. */
    final ObjectNode usage(Answer answer, String input, String output) {
        JsonNode scripted = answer.scriptedUsage();
        int read = scripted.path("cache_read_input_tokens").asInt(0);
        int written = scripted.path("cache_creation_input_tokens").asInt(0);
        int prompt = scripted.path("input_tokens").asInt(tokens().total()) + read + written;
        ObjectNode usage = object(input, prompt, output, answer.outputTokens())
                .put("total_tokens", prompt + answer.outputTokens())
                .set(input + "_details", object("cached_tokens", read, "cache_write_tokens", written));
        return scripted.has("cost") ? usage.set("cost", scripted.path("cost")) : usage;
    }
}
