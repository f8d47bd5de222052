package dev.gyre.testkit;

import static dev.gyre.testkit.Wire.object;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Anthropic Messages API, with its prompt cache and token counting. */
final class MessagesDialect implements Dialect {
    private final Map<Long, CacheLookup.Entry> cache = new ConcurrentHashMap<>();

    /** The conversations whose reply was paused, which alone may be sent again with that reply at their end. */
    private final Set<Long> paused = ConcurrentHashMap.newKeySet();

    @Override
    public boolean serves(String path) {
        return path.endsWith("/v1/messages") || path.endsWith("/v1/messages/count_tokens");
    }

    @Override
    public Map<String, String> environment(String url) {
        return Map.of("ANTHROPIC_API_KEY", ScriptedModel.API_KEY, "ANTHROPIC_BASE_URL", url);
    }

    @Override
    public Exchange read(Incoming request) {
        return new MessagesExchange(MessagesRequest.of(request));
    }

    @Override
    public JsonNode errorBody(Answer.Failure failure) {
        ObjectNode error = object("type", failure.type(), "message", failure.message());
        if (!failure.code().isEmpty()) {
            error.set("details", object("error_code", failure.code()));
        }
        return object("type", "error", "error", error);
    }

    @Override
    public Answer overflow(int tokens, int window) {
        return Answer.error(
                400, "invalid_request_error", "prompt is too long: " + tokens + " tokens > " + window + " maximum");
    }

    @Override
    public Frame.Event overload() {
        return Frame.Event.typed(errorBody(new Answer.Failure(529, "overloaded_error", "Overloaded", "")));
    }

    private final class MessagesExchange implements Exchange {
        private final MessagesRequest request;
        private final CacheLookup lookup;
        private final Signatures signatures;

        MessagesExchange(MessagesRequest request) {
            this.request = request;
            this.lookup = new CacheLookup(request, cache);
            this.signatures = new Signatures(request);
        }

        @Override
        public void check() {
            new SettingRules(request, request.body()).check();
            new ToolRules(request).check();
            new BlockRules(request).check();
            new HistoryRules(request).check(paused.contains(signatures.prefixOfLastMessage()));
            lookup.check();
            signatures.check();
        }

        @Override
        public Optional<JsonNode> immediateResponse() {
            return request.countsTokens() ? Optional.of(object("input_tokens", tokens().total())) : Optional.empty();
        }

        @Override
        public Tokens tokens() {
            return lookup.tokens();
        }

        @Override
        public String system() {
            return Wire.textOf(request.body().path("system"));
        }

        @Override
        public List<String> toolNames() {
            return request.toolNames();
        }

        @Override
        public String lastUserText() {
            return request.messages().reversed().stream()
                    .filter(message -> message.role().equals("user"))
                    .limit(1)
                    .flatMap(message -> message.blocks().reversed().stream())
                    .filter(block -> Wire.type(block).equals("text"))
                    .map(block -> Wire.text(block, "text"))
                    .findFirst()
                    .orElse("");
        }

        @Override
        public SequencedMap<String, ToolResult> results() {
            SequencedMap<String, ToolResult> results = new LinkedHashMap<>();
            request.messages().stream()
                    .flatMap(message -> message.blocks().stream())
                    .filter(block -> Wire.type(block).equals("tool_result"))
                    .forEach(block -> results.put(
                            Wire.text(block, "tool_use_id"),
                            new ToolResult(
                                    Wire.textOf(block.path("content")),
                                    block.path("is_error").asBoolean(false),
                                    block.path("content"))));
            return results;
        }

        @Override
        public void accept(Answer answer) {
            lookup.commit();
            if (answer.stopReason().equals("pause_turn") || answer.stopReason().equals("compaction")) {
                paused.add(signatures.prefix());
            }
        }

        @Override
        public List<Frame> stream(Answer answer) {
            return reply(answer).stream();
        }

        @Override
        public JsonNode whole(Answer answer) {
            return reply(answer).whole();
        }

        private MessagesReply reply(Answer answer) {
            return new MessagesReply(answer, Wire.text(request.body(), "model"), tokens(), signatures);
        }
    }
}
