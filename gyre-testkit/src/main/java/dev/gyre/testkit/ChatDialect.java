package dev.gyre.testkit;

import static dev.gyre.testkit.Wire.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Chat Completions as one kind of server speaks it, with the pages on which that server tells its window. */
final class ChatDialect implements Dialect {
    /** The model that vLLM and OpenRouter list. */
    private static final String LISTED_MODEL = "scripted";

    private static final int LARGEST_WINDOW = 1_000_000;
    private static final String OLLAMA_LOAD = "/ollama/api/generate";

    private final ChatServer server;
    private final Set<String> loaded = ConcurrentHashMap.newKeySet();

    ChatDialect(ChatServer server) {
        this.server = server;
    }

    @Override
    public boolean serves(String path) {
        return path.equals(server.base + "/chat/completions")
                || (server == ChatServer.OLLAMA && path.equals(OLLAMA_LOAD));
    }

    @Override
    public Map<String, String> environment(String url) {
        return server.prefix.isEmpty()
                ? Map.of()
                : Map.ofEntries(
                        Map.entry(server.prefix + "_BASE_URL", url + server.base),
                        Map.entry(server.prefix + "_API_KEY", ScriptedModel.API_KEY));
    }

    @Override
    public Exchange read(Incoming request) {
        boolean loads = request.path().equals(OLLAMA_LOAD);
        if (loads) {
            loaded.add(Wire.text(request.body(), "model"));
        }
        return new ChatExchange(server, request, loads);
    }

    @Override
    public Optional<JsonNode> page(String path, int scriptedWindow) {
        int window = Math.min(scriptedWindow, LARGEST_WINDOW);
        return Optional.ofNullable(pages(window).get(path));
    }

    private Map<String, JsonNode> pages(int window) {
        String list = server.base + "/models";
        return switch (server) {
            case LLAMA_CPP ->
                Map.ofEntries(
                        Map.entry(list, listing("owned_by", "llamacpp")),
                        Map.entry("/props", object("default_generation_settings", object("n_ctx", window))));
            case VLLM -> Map.of(list, listing("max_model_len", window));
            case OPENROUTER -> Map.of(list, listing("context_length", window));
            case OLLAMA -> Map.of("/ollama/api/ps", loadedModels(window));
            case DEEPSEEK, GEMINI -> Map.of();
        };
    }

    private JsonNode loadedModels(int window) {
        List<ObjectNode> models = loaded.stream()
                .map(name -> object("name", name.contains(":") ? name : name + ":latest", "context_length", window))
                .toList();
        return object("models", models);
    }

    private static JsonNode listing(String field, Object value) {
        return object("data", List.of(object("id", LISTED_MODEL, field, value)));
    }

    @Override
    public JsonNode errorBody(Answer.Failure failure) {
        JsonNode body = OpenAiExchange.errorBody(failure);
        return server == ChatServer.GEMINI ? Wire.array(body) : body;
    }

    /** Ollama gives no error: it drops old messages and answers. */
    @Override
    public Answer overflow(int tokens, int window) {
        return server == ChatServer.OLLAMA
                ? Answer.text("An answer to what was left of the prompt.").usage(window / 8, 10)
                : Answer.error(
                        400, "invalid_request_error", String.format(Locale.ROOT, server.overflow, tokens, window));
    }

    @Override
    public Frame.Event overload() {
        ObjectNode chunk = object("error", object("code", 503, "message", "Overloaded"))
                .set("choices", Wire.array(object("delta", object(), "finish_reason", "error")));
        return new Frame.Event("", Wire.json(chunk));
    }

    @Override
    public byte[] encode(Frame.Event event) {
        return server == ChatServer.OPENROUTER
                ? (": OPENROUTER PROCESSING\n\n" + new String(event.bytes(), UTF_8)).getBytes(UTF_8)
                : event.bytes();
    }
}
