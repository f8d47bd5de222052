package dev.gyre.internal.model.anthropic;

import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.model.anthropic.Hosting.Feature;
import dev.gyre.internal.model.catalogue.Catalogue;
import dev.gyre.internal.model.catalogue.ModelName;
import dev.gyre.internal.model.catalogue.Traits;
import dev.gyre.internal.model.wire.Api;
import dev.gyre.internal.model.wire.Headers;
import dev.gyre.internal.model.wire.JsonPieces;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.model.Effort;
import dev.gyre.model.Model;
import dev.gyre.model.ModelOptions;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Thinking;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The Messages API, for one model in one conversation. */
public final class MessagesApi implements Api {
    private static final int LEAST_THINKING_BUDGET = 1024;
    private static final int LEAST_TASK_BUDGET = 20_000;
    private static final int MAX_SEARCHES = 8;

    private final ModelName name;
    private final Traits traits;
    private final Hosting hosting;
    private final Catalogue catalogue;
    private final MessagesPrompt prompt;

    public MessagesApi(ModelName name, Traits traits, Hosting hosting, Catalogue catalogue) {
        this.name = name;
        this.traits = traits;
        this.hosting = hosting;
        this.catalogue = catalogue;
        this.prompt = new MessagesPrompt(traits, isClaude(), hosting.has(Feature.EAGER_INPUT));
    }

    @Override
    public List<byte[]> body(ModelRequest request) {
        ModelOptions options = request.options();
        ObjectNode fields = Json.object();
        if (hosting.has(Feature.MODEL_IN_ADDRESS)) {
            fields.put("anthropic_version", hosting.version());
        } else {
            fields.put("model", name.id());
        }
        fields.put("max_tokens", request.maxTokens());
        if (!hosting.has(Feature.STREAM_IN_ADDRESS)) {
            fields.put("stream", options.stream());
        } else if (!betas(options).isEmpty()) {
            fields.set("anthropic_beta", Json.strings(betas(options)));
        }
        addThinking(fields, request);
        ModelOptions.TaskBudget budget = taskBudget(options);
        if (budget != null) {
            ObjectNode hint = fields.withObjectProperty("output_config")
                    .putObject("task_budget")
                    .put("type", "tokens")
                    .put("total", Math.max(budget.total(), LEAST_TASK_BUDGET));
            if (budget.remaining() != null) {
                hint.put("remaining", Math.max(budget.remaining(), 0));
            }
        }
        if (isFast(options)) {
            fields.put("speed", "fast");
        }
        return prompt.write(new JsonPieces(fields.setAll(traits.request())), request, serverTools(options));
    }

    @Override
    public Map<String, String> headers(ModelRequest request) {
        Map<String, String> headers = new HashMap<>();
        if (!hosting.has(Feature.MODEL_IN_ADDRESS)) {
            headers.put("anthropic-version", hosting.version());
        }
        Set<String> betas = betas(request.options());
        if (!betas.isEmpty() && !hosting.has(Feature.STREAM_IN_ADDRESS)) {
            headers.put("anthropic-beta", Headers.secret(String.join(",", betas), "The list of betas"));
        }
        return headers;
    }

    @Override
    public ReplyReader reader(ModelRequest request, Model.Listener listener) {
        boolean oneHour = request.options().caching() == ModelOptions.Caching.ONE_HOUR;
        return new MessagesReader(
                listener, new Meter(name, traits, hosting, catalogue, oneHour, isFast(request.options())));
    }

    private boolean isClaude() {
        return Catalogue.isClaude(name) || !traits.thinking().isEmpty();
    }

    private boolean isFast(ModelOptions options) {
        return options.fast() && traits.fastFactor() != null && hosting.has(Feature.FAST_MODE);
    }

    private ModelOptions.@Nullable TaskBudget taskBudget(ModelOptions options) {
        return traits.efforts().contains(Effort.XHIGH) ? options.taskBudget() : null; // both came with the 4.7 models
    }

    private @Nullable String advisor(ModelOptions options) {
        return isClaude() && hosting.has(Feature.ADVISOR) ? options.advisor() : null;
    }

    private Set<String> betas(ModelOptions options) {
        Set<String> betas = new LinkedHashSet<>(options.betas());
        if (taskBudget(options) != null) {
            betas.add("task-budgets-2026-03-13");
        }
        if (advisor(options) != null) {
            betas.add("advisor-tool-2026-03-01");
        }
        if (isFast(options)) {
            betas.add("fast-mode-2026-02-01");
        }
        return betas;
    }

    private List<ObjectNode> serverTools(ModelOptions options) {
        List<ObjectNode> tools = new ArrayList<>();
        if (options.webSearch() && isClaude() && hosting.has(Feature.WEB_SEARCH)) {
            tools.add(Json.object()
                    .put("type", "web_search_20250305")
                    .put("name", "web_search")
                    .put("max_uses", MAX_SEARCHES));
        }
        String advisor = advisor(options);
        if (advisor != null) {
            tools.add(Json.object()
                    .put("type", "advisor_20260301")
                    .put("name", "advisor")
                    .put("model", catalogue.resolve(advisor).id()));
        }
        return tools;
    }

    /** Asks for the accepted form of thinking that is nearest to the one wanted, and for the effort. */
    private void addThinking(ObjectNode fields, ModelRequest request) {
        Set<String> accepted = traits.thinking();
        Thinking wanted = request.options().thinking();
        Effort effort = request.options().effort();
        boolean off = wanted instanceof Thinking.Disabled;
        boolean mayBeOff = off && (effort == null || effort.compareTo(Effort.HIGH) <= 0);
        if (mayBeOff && accepted.contains("disabled")) {
            fields.putObject("thinking").put("type", "disabled");
        } else if (mayBeOff && accepted.contains("between_tools")) {
            fields.putObject("thinking").put("type", "between_tools");
        } else if (wanted instanceof Thinking.Budget(int tokens)
                && accepted.contains("enabled")
                && allowsBudget(request)) {
            fields.putObject("thinking")
                    .put("type", "enabled")
                    .put("budget_tokens", Math.clamp(tokens, LEAST_THINKING_BUDGET, request.maxTokens() - 1));
        } else if (accepted.contains("adaptive")) {
            fields.putObject("thinking").put("type", "adaptive").put("display", "summarized");
            effort = off && effort == null ? Effort.LOW : effort;
        }
        String level = traits.effortFor(effort);
        if (level != null) {
            fields.putObject("output_config").put("effort", level);
        }
    }

    /** A budget needs room, and cannot be switched on in a turn whose first reply did not start with thinking. */
    private static boolean allowsBudget(ModelRequest request) {
        Block firstOfTurn = null;
        for (Message message : request.messages().reversed()) {
            Block first = message.content().getFirst();
            if (message.role() == Role.ASSISTANT) {
                firstOfTurn = first;
            } else if (!(first instanceof Block.ToolResult)) {
                break;
            }
        }
        return request.maxTokens() > LEAST_THINKING_BUDGET
                && (firstOfTurn == null
                        || (firstOfTurn.isReasoning()
                                && BlockJson.ANTHROPIC.equals(BlockJson.providerOf(firstOfTurn))));
    }
}
