package dev.gyre.internal.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.internal.model.anthropic.Hosting;
import dev.gyre.internal.model.anthropic.MessagesApi;
import dev.gyre.internal.model.anthropic.Platform;
import dev.gyre.internal.model.catalogue.Catalogue;
import dev.gyre.internal.model.catalogue.ModelName;
import dev.gyre.internal.model.catalogue.Provider;
import dev.gyre.internal.model.catalogue.Provider.Quirk;
import dev.gyre.internal.model.catalogue.Traits;
import dev.gyre.internal.model.http.Http;
import dev.gyre.internal.model.http.Network;
import dev.gyre.internal.model.openai.ChatApi;
import dev.gyre.internal.model.openai.ResponsesApi;
import dev.gyre.internal.model.openai.Target;
import dev.gyre.internal.model.wire.Endpoint;
import dev.gyre.internal.model.wire.HttpModel;
import dev.gyre.internal.model.wire.KeyedEndpoint;
import dev.gyre.model.Model;
import dev.gyre.model.ModelInfo;
import dev.gyre.workspace.Workspace;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Opens models by name. It is thread-safe, and holds the connections that all conversations share. */
public final class Models implements AutoCloseable {
    public static final String DEFAULT_MODEL = "claude-opus-5-6";

    /** The window of a model that neither the catalogue nor its server tells. */
    static final int ASSUMED_WINDOW = 128_000;

    private static final List<String> CLOUDS = List.of("bedrock", "vertex", "foundry");

    private final Http http = new Http();

    /** Returns a model for one conversation, without using the network. Throws a {@code GyreException} for a bad name. */
    public Model open(String nameOrAlias, Workspace workspace, ModelSettings settings) {
        Catalogue catalogue = new Catalogue(settings.models(), workspace);
        boolean usual =
                nameOrAlias.equalsIgnoreCase("default") && !settings.models().has(nameOrAlias);
        ModelName name = inChosenCloud(catalogue.resolve(usual ? DEFAULT_MODEL : nameOrAlias), workspace);
        Provider provider = Provider.named(name.provider());
        if (provider == null) {
            return inCloud(name, workspace, catalogue);
        }
        Traits traits = catalogue.traits(name);
        if (provider.dialect() == Provider.Dialect.MESSAGES) {
            Hosting hosting = Hosting.direct(workspace, settings.apiKeyHelper());
            boolean local = workspace.variable(provider.addressVariable()).isPresent();
            return new HttpModel(
                    http,
                    Network.of(workspace),
                    hosting.endpoint(),
                    new MessagesApi(name, traits, hosting, catalogue),
                    info(name, traits, provider, hosting.endpoint(), workspace, local));
        }
        return inOpenAiStyle(name, traits, provider, workspace);
    }

    /** Whoever has set Claude Code's variable for a cloud expects that no request goes to Anthropic itself. */
    private static ModelName inChosenCloud(ModelName name, Workspace workspace) {
        if (name.provider().equals(Provider.ANTHROPIC.name())) {
            for (String cloud : CLOUDS) {
                if (Provider.isOn(workspace, "CLAUDE_CODE_USE_" + cloud.toUpperCase(Locale.ROOT))) {
                    return new ModelName(cloud, name.id());
                }
            }
        }
        return name;
    }

    private Model inOpenAiStyle(ModelName name, Traits traits, Provider provider, Workspace workspace) {
        Target target = new Target(provider, name, traits);
        boolean chat = provider.dialect() == Provider.Dialect.CHAT_COMPLETIONS;
        Endpoint endpoint = new KeyedEndpoint(provider, workspace, chat ? "/chat/completions" : "/responses", null);
        boolean truncates = provider.has(Quirk.TRUNCATES_SILENTLY);
        Model model = new HttpModel(
                http,
                Network.of(workspace),
                endpoint,
                chat ? new ChatApi(target) : new ResponsesApi(target),
                info(name, traits, provider, endpoint, workspace, truncates || provider.has(Quirk.LISTS_WINDOW)));
        return truncates ? new TruncationGuard(model) : model;
    }

    private Supplier<ModelInfo> info(
            ModelName name, Traits traits, Provider provider, Endpoint endpoint, Workspace workspace, boolean mayAsk) {
        if (mayAsk && traits.window() == 0) {
            return new WindowProbe(
                    http,
                    workspace,
                    provider,
                    endpoint,
                    name.id(),
                    window -> traits.describe(name, provider.name(), window));
        }
        ModelInfo info = describe(name, traits);
        return () -> info;
    }

    private Model inCloud(ModelName asked, Workspace workspace, Catalogue catalogue) {
        Platform platform = platform(asked);
        String id = asked.id().contains("/")
                ? asked.id()
                : catalogue.resolve(asked.id()).id();
        ModelName name = new ModelName(platform.name(), platform.modelId(id));
        Traits traits = catalogue.traits(name);
        Hosting hosting = platform.host(name.id(), workspace);
        ModelInfo listed = describe(name, traits);
        ModelInfo info = new ModelInfo(
                listed.name(),
                listed.provider(),
                listed.window(),
                listed.maxOutput(),
                hosting.price(listed.prices()),
                listed.defersTools());
        return new HttpModel(
                http,
                Network.of(workspace),
                hosting.endpoint(),
                new MessagesApi(name, traits, hosting, catalogue),
                () -> info);
    }

    private static Platform platform(ModelName name) {
        for (Platform platform : Platforms.available()) {
            if (platform.name().equals(name.provider())) {
                return platform;
            }
        }
        if (CLOUDS.contains(name.provider())) {
            throw new GyreException("The model " + name + " needs the module dev.gyre:gyre-cloud on the class path.");
        }
        String known = Stream.concat(Provider.ALL.stream().map(Provider::name), CLOUDS.stream())
                .collect(joining(", "));
        throw new GyreException(
                "Unknown provider '" + name.provider() + "' in the model '" + name + "'. Use one of: " + known + ".");
    }

    private static ModelInfo describe(ModelName name, Traits traits) {
        // Claude reads its own signed blocks wherever it is served, so the clouds share Anthropic's tag.
        Provider provider = requireNonNullElse(Provider.named(name.provider()), Provider.ANTHROPIC);
        return traits.describe(name, provider.name(), traits.window() > 0 ? traits.window() : ASSUMED_WINDOW);
    }

    /** Lists the models that have an entry, without using the network. */
    public List<ModelInfo> catalogue(Workspace workspace, ModelSettings settings) {
        Catalogue catalogue = new Catalogue(settings.models(), workspace);
        return catalogue.names().stream()
                .map(name -> describe(name, catalogue.traits(name)))
                .toList();
    }

    /** Does ahead of time the loading that a first request would wait for. It connects to nothing and never fails. */
    public void warmUp(Workspace workspace) {
        try {
            http.warmUp(Network.of(workspace), URI.create(Provider.ANTHROPIC.address(workspace)));
        } catch (GyreException e) {
            System.getLogger(Models.class.getName()).log(Level.DEBUG, "The first request will report this", e);
        }
    }

    @Override
    public void close() {
        http.close();
    }
}
