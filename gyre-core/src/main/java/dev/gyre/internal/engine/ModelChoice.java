package dev.gyre.internal.engine;

import dev.gyre.internal.model.ModelSettings;
import dev.gyre.internal.model.Models;
import dev.gyre.internal.request.Budget;
import dev.gyre.internal.request.RequestPolicy;
import dev.gyre.internal.settings.Settings;
import dev.gyre.model.Model;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.Thinking;
import dev.gyre.workspace.Workspace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The models of one conversation. Each is opened once, so that what it has cached lasts. Thread-safe. */
public final class ModelChoice {
    private final Models models;
    private final Workspace workspace;
    private final Settings settings;
    private final Options options;
    private final Budget budget;
    private final Map<String, Model> opened = new ConcurrentHashMap<>();
    private volatile Model current;
    private volatile Thinking thinking;

    ModelChoice(Models models, Workspace workspace, Settings settings, Options options, Budget budget) {
        this.models = models;
        this.workspace = workspace;
        this.settings = settings;
        this.options = options;
        this.budget = budget;
        this.thinking = options.thinking;
        this.current = initial();
        policy(current, false); // so that a bad setting is refused at once
    }

    public Model current() {
        return current;
    }

    /** Chooses the model of later turns. Null or {@code default} goes back to the one that the engine opened with. */
    public void choose(@Nullable String name) {
        current = name == null || name.equals("default") ? initial() : named(name);
    }

    public void setThinking(Thinking value) {
        thinking = value;
    }

    public List<ModelInfo> catalogue() {
        return models.catalogue(workspace, modelSettings());
    }

    /** Goes on with what was chosen in another conversation. */
    void takeOver(ModelChoice other) {
        current = other.current;
        thinking = other.thinking;
    }

    Model named(String name) {
        Model model = opened.computeIfAbsent(name, key -> models.open(key, workspace, modelSettings()));
        budget.requirePrice(model);
        return model;
    }

    Budget budget() {
        return budget;
    }

    RequestPolicy policy(Model model, boolean webSearch) {
        EngineSettings now = new EngineSettings(settings.merged());
        Model fallback = now.fallbackModel().map(this::named).orElse(null);
        return new RequestPolicy(
                model, fallback, now.modelOptions(thinking, webSearch), now.maxTokens(), now.maxRetries(), budget);
    }

    private Model initial() {
        if (options.model != null) {
            budget.requirePrice(options.model);
            return options.model;
        }
        return named(
                options.modelName != null
                        ? options.modelName
                        : settings.model(workspace).orElse(Models.DEFAULT_MODEL));
    }

    private ModelSettings modelSettings() {
        return new ModelSettings(settings.merged().path("models"), settings.apiKeyHelper());
    }
}
