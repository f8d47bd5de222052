package dev.gyre.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.catalogue.Provider.Quirk;
import dev.gyre.internal.model.http.Http;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.http.Request;
import dev.gyre.internal.model.http.Response;
import dev.gyre.internal.model.wire.Endpoint;
import dev.gyre.internal.support.Json;
import dev.gyre.model.ModelInfo;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Describes a model whose window only its server knows. It asks on first use, and only the server that it was given. */
final class WindowProbe implements Supplier<ModelInfo> {
    private static final System.Logger LOG = System.getLogger(WindowProbe.class.getName());
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(5);
    private static final Duration LOADING_LIMIT = Duration.ofMinutes(5);

    private static final int MAX_ANSWER_BYTES = 16 * 1024 * 1024;
    private static final int SMALLEST_OLLAMA_WINDOW = 4096;

    private final Http http;
    private final Workspace workspace;
    private final Provider provider;
    private final Endpoint endpoint;
    private final String modelId;
    private final IntFunction<ModelInfo> describe;
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable ModelInfo info;
    private Instant askAgainAt = Instant.MIN;

    WindowProbe(
            Http http,
            Workspace workspace,
            Provider provider,
            Endpoint endpoint,
            String modelId,
            IntFunction<ModelInfo> describe) {
        this.http = http;
        this.workspace = workspace;
        this.provider = provider;
        this.endpoint = endpoint;
        this.modelId = modelId;
        this.describe = describe;
    }

    @Override
    public ModelInfo get() {
        lock.lock();
        try {
            if (info == null || !workspace.clock().instant().isBefore(askAgainAt)) {
                int window = ask();
                info = describe.apply(window > 0 ? window : Models.ASSUMED_WINDOW);
            }
            return info;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Returns zero if the server does not tell. One that fails is asked again, after as long as it took to fail, and
     * meanwhile a request reports the real fault rather than a window that is too small.
     */
    private int ask() {
        Instant began = workspace.clock().instant();
        try {
            String address = provider.address(workspace);
            String root = address.replaceFirst("/v1$", "");
            askAgainAt = Instant.MAX;
            return provider.has(Quirk.TRUNCATES_SILENTLY) ? askOllama(root) : askList(address, root);
        } catch (IOException | GyreException e) {
            LOG.log(Level.DEBUG, "Could not learn the window of " + modelId, e);
            Instant now = workspace.clock().instant();
            askAgainAt = now.plus(Duration.between(began, now));
            return 0;
        }
    }

    private int askList(String address, String root) throws IOException {
        String list = address + (provider.dialect() == Provider.Dialect.MESSAGES ? "/v1/models" : "/models");
        boolean llama = false;
        for (JsonNode model : fetch(list, List.of(), ANSWER_LIMIT).path("data")) {
            int window = model.path("max_model_len")
                    .asInt(model.path("context_length").asInt(0));
            if (window > 0 && modelId.equals(Json.text(model, "id"))) {
                return window;
            }
            llama |= "llamacpp".equals(Json.text(model, "owned_by"));
        }
        // The list of llama.cpp gives the window that the model was trained with, not the one that it is served with.
        return llama
                ? fetch(root + "/props?model=" + URLEncoder.encode(modelId, UTF_8), List.of(), ANSWER_LIMIT)
                        .at("/default_generation_settings/n_ctx")
                        .asInt(0)
                : 0;
    }

    /** Ollama picks a window as it loads a model, so one that is not loaded is loaded first, by a request with no prompt. */
    private int askOllama(String root) throws IOException {
        int window = loadedWindow(root);
        if (window == 0) {
            byte[] load = Json.bytes(Json.object().put("model", modelId).put("stream", false));
            if (fetch(root + "/api/generate", List.of(load), LOADING_LIMIT).isEmpty()) {
                throw new IOException("Ollama did not load the model");
            }
            window = loadedWindow(root);
        }
        return window > 0 ? window : SMALLEST_OLLAMA_WINDOW;
    }

    private int loadedWindow(String root) throws IOException {
        for (JsonNode model : fetch(root + "/api/ps", List.of(), ANSWER_LIMIT).path("models")) {
            String name = model.path("name").asString("");
            if (name.equalsIgnoreCase(modelId) || name.equalsIgnoreCase(modelId + ":latest")) {
                return model.path("context_length").asInt(0);
            }
        }
        return 0;
    }

    /** Returns an empty object if the server has no such page. */
    private JsonNode fetch(String address, List<byte[]> body, Duration limit) throws IOException {
        Request request = endpoint.authorize(new Request(URI.create(address), Map.of(), body, limit));
        try (Response response = http.send(Network.of(workspace), request)) {
            if (response.status() == 503) {
                throw new IOException("The server is not ready");
            }
            return response.isSuccess() ? Json.parse(response.readNBytes(MAX_ANSWER_BYTES)) : Json.object();
        } catch (JacksonException e) {
            return Json.object();
        }
    }
}
