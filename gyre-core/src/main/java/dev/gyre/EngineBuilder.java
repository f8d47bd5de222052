package dev.gyre;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.compaction.ContextLayer;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.extension.Extension;
import dev.gyre.hook.Hook;
import dev.gyre.internal.engine.Options;
import dev.gyre.internal.support.Names;
import dev.gyre.internal.tool.ToolNames;
import dev.gyre.message.Message;
import dev.gyre.model.Effort;
import dev.gyre.model.Model;
import dev.gyre.model.Thinking;
import dev.gyre.permission.PermissionCallback;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.tool.FileState;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Describes a conversation. Every option has a default, so {@code gyre.engine(folder).open()} is enough for an agent that
 * can read the folder and change nothing. A method that says "adds" can be called many times; any other replaces its
 * earlier value. Options that are also settings rank above all settings but the managed ones.
 *
 * <p>A builder is for one thread. It can open any number of engines, and changing it does not affect those already open.
 */
public final class EngineBuilder {
    private final Gyre gyre;
    private final Options options;

    EngineBuilder(Gyre gyre, Options options) {
        this.gyre = gyre;
        this.options = options;
    }

    /**
     * Opens an engine, which the caller must close. No model is called yet, so a missing key shows only in the first result.
     *
     * @throws SessionNotFoundException if there is no session to resume or continue
     * @throws SessionBusyException if another engine has that session open
     * @throws GyreException if the folder, an option or a settings file cannot be used
     */
    public QueryEngine open() {
        return gyre.open(options.copy());
    }

    /** Opens an engine, runs one turn to its end, and closes the engine. */
    public Result ask(String prompt) {
        try (QueryEngine engine = open()) {
            return engine.submitMessage(prompt).result();
        }
    }

    /** Opens an engine, asks for a typed answer as {@link Turn#as} does, and closes the engine. */
    public <T extends Record> T ask(String prompt, Class<T> type) {
        try (QueryEngine engine = open()) {
            return engine.submitMessage(prompt).as(type);
        }
    }

    // The model

    /** Chooses the model by id, by alias ({@code opus}, {@code sonnet}, {@code haiku}, {@code fable}) or as {@code provider/name}. */
    public EngineBuilder model(String name) {
        options.modelName = name;
        options.model = null;
        return this;
    }

    /** Uses the caller's own implementation of a model. */
    public EngineBuilder model(Model model) {
        options.model = model;
        return this;
    }

    /** Names the model that takes over a turn when the first is overloaded, is missing or refuses. */
    public EngineBuilder fallbackModel(String name) {
        options.overrides.put("fallbackModel", name);
        return this;
    }

    /** Sets how much the model thinks; {@link Thinking#ADAPTIVE} by default. */
    public EngineBuilder thinking(Thinking thinking) {
        options.thinking = thinking;
        return this;
    }

    /** Sets how hard the model works on an answer. By default that is left to the model. */
    public EngineBuilder effort(Effort effort) {
        options.overrides.put("effortLevel", Names.of(effort));
        return this;
    }

    /** Sets the output limit of one reply; 32,000 tokens by default. */
    public EngineBuilder maxTokens(int tokens) {
        options.overrides.put("maxTokens", positive(tokens, "maxTokens"));
        return this;
    }

    /** Limits the steps of each turn; there is no limit by default. The name is the Agent SDK's, which calls a step a turn. */
    public EngineBuilder maxTurns(int steps) {
        options.maxTurns = positive(steps, "maxTurns");
        return this;
    }

    /** Sets a ceiling on what this engine and its subagents spend from when it opens. */
    public EngineBuilder maxBudgetUsd(double dollars) {
        if (!(dollars > 0 && Double.isFinite(dollars))) {
            throw new IllegalArgumentException("maxBudgetUsd must be above 0, not " + dollars);
        }
        options.maxBudgetUsd = BigDecimal.valueOf(dollars);
        return this;
    }

    /** Makes every turn end with an answer that fits a JSON Schema. {@link Turn#as} does that for one turn. */
    public EngineBuilder outputSchema(ObjectNode schema) {
        options.outputSchema = schema.deepCopy();
        return this;
    }

    // What the model is told

    /** Replaces Gyre's coding prompt. The folder, the date and the project's instructions still follow it. */
    public EngineBuilder systemPrompt(String text) {
        options.systemPrompt = text;
        return this;
    }

    /** Sets text that follows Gyre's coding prompt, or the one that replaces it. */
    public EngineBuilder appendSystemPrompt(String text) {
        options.appendSystemPrompt = text;
        return this;
    }

    /** Sets whether the model is told the state of the git repository; it is by default. */
    public EngineBuilder gitContext(boolean on) {
        options.gitContext = on;
        return this;
    }

    /** Sets whether {@code CLAUDE.md}, {@code AGENTS.md} and rule files are read; they are by default. */
    public EngineBuilder instructions(boolean on) {
        options.instructions = on;
        return this;
    }

    /** Leaves out git's state and the instruction files, and never syncs the journal, so a power cut may lose turns. */
    public EngineBuilder bare() {
        options.sync = false;
        return gitContext(false).instructions(false);
    }

    /** Starts from a history, such as the {@link QueryEngine#messages} of another engine. */
    public EngineBuilder initialMessages(List<Message> messages) {
        options.initialMessages = List.copyOf(messages);
        return this;
    }

    /** Starts from the {@link QueryEngine#fileStates} of another engine, so that those files can be edited at once. */
    public EngineBuilder fileStates(List<FileState> files) {
        options.initialFiles = List.copyOf(files);
        return this;
    }

    /** Replaces, adds to or reorders the layers that make the context smaller. The function gets the default ones. */
    public EngineBuilder contextLayers(UnaryOperator<List<ContextLayer>> change) {
        options.contextLayers = change;
        return this;
    }

    /** Lets {@code @path} in a prompt attach a file, under the rules for Read. Off by default. */
    public EngineBuilder mentions(boolean on) {
        options.mentions = on;
        return this;
    }

    /** Lets a prompt that starts with {@code !} run a shell command with no question. Off by default. */
    public EngineBuilder shellEscapes(boolean on) {
        options.shellEscapes = on;
        return this;
    }

    // Tools and extensions

    /** Adds the caller's own tools. One with the name of a built-in tool replaces it. */
    public EngineBuilder tools(Tool... tools) {
        options.tools = plus(options.tools, tools);
        return this;
    }

    /** Offers only these of the built-in tools, or none. */
    public EngineBuilder builtInTools(String... names) {
        options.builtInTools = Arrays.stream(names).map(ToolNames::current).collect(toUnmodifiableSet());
        return this;
    }

    /** Adds an extension. The factory is called for each conversation. */
    public EngineBuilder extension(Extension.Factory factory) {
        options.extensions = plus(options.extensions, factory);
        return this;
    }

    /** Adds hooks, which run beside those of the settings. */
    public EngineBuilder hooks(Hook... hooks) {
        options.hooks = plus(options.hooks, hooks);
        return this;
    }

    /** Offers the model only these of the skills. */
    public EngineBuilder skills(String... names) {
        options.skills = Set.copyOf(Arrays.asList(names));
        return this;
    }

    /** Adds kinds of subagent. They replace any of the same name. */
    public EngineBuilder agents(AgentDefinition... agents) {
        options.agents = plus(options.agents, agents);
        return this;
    }

    /** Gives the main agent the prompt, tools and model of an agent definition. */
    public EngineBuilder mainAgent(String name) {
        options.mainAgent = name;
        return this;
    }

    /** Leaves the main agent only the tools to delegate with. */
    public EngineBuilder coordinator() {
        options.coordinator = true;
        return this;
    }

    /** Shares a thread-safe map with tools, as {@link ToolContext#hostState}. By default each conversation has its own. */
    public EngineBuilder hostState(Map<String, Object> state) {
        options.hostState = state;
        return this;
    }

    /** Replaces the environment: model keys, {@code HOME}, and what commands see. */
    public EngineBuilder environment(Map<String, String> variables) {
        options.environment = Map.copyOf(variables);
        return this;
    }

    /** Replaces the clock that gives the model its date, and the journal its times. */
    public EngineBuilder clock(Clock clock) {
        options.clock = clock;
        return this;
    }

    // Permissions

    /** Adds allow rules, such as {@code Edit} or {@code Bash(mvn *)}. */
    public EngineBuilder allow(String... rules) {
        options.allow = plus(options.allow, rules);
        return this;
    }

    /** Adds rules for calls that are always asked about. */
    public EngineBuilder askAbout(String... rules) {
        options.ask = plus(options.ask, rules);
        return this;
    }

    /** Adds deny rules, which beat all others. */
    public EngineBuilder deny(String... rules) {
        options.deny = plus(options.deny, rules);
        return this;
    }

    /** Sets what happens to a call that no rule decides. By default the settings say, or else it is asked about. */
    public EngineBuilder permissionMode(PermissionMode mode) {
        options.permissionMode = mode;
        return this;
    }

    /** Sets who is asked when no rule decides. With nobody to ask, such a call is denied. */
    public EngineBuilder permissionCallback(PermissionCallback callback) {
        options.permissionCallback = callback;
        return this;
    }

    /** Adds folders that count as part of the project. */
    public EngineBuilder directories(Path... folders) {
        options.directories = plus(options.directories, folders);
        return this;
    }

    /** Sets whether the project's own files may run programs and widen permissions. */
    public EngineBuilder trust(Trust trust) {
        options.trust = trust;
        return this;
    }

    /** Confines commands with bubblewrap. Where that is not available, the engine refuses to open. */
    public EngineBuilder sandbox() {
        options.overrides.withObjectProperty("sandbox").put("enabled", true);
        return this;
    }

    // Settings

    /**
     * Chooses whose settings, instruction files, commands, skills and subagents are read: by default the project's, and
     * not the user's. With no argument, nothing in the folder configures the engine, which suits a stranger's checkout.
     */
    public EngineBuilder settingSources(SettingSource... sources) {
        options.settingSources = Set.copyOf(Arrays.asList(sources));
        return this;
    }

    /** Adds settings, as JSON text or the path of a file. Later ones rank higher. */
    public EngineBuilder settings(String jsonOrPath) {
        options.settings = plus(options.settings, jsonOrPath);
        return this;
    }

    /** Adds settings that rank above all others, as JSON text. */
    public EngineBuilder managedSettings(String json) {
        options.managedSettings = plus(options.managedSettings, json);
        return this;
    }

    // The stored session

    /** Sets the id of a new session or a fork. */
    public EngineBuilder sessionId(String id) {
        options.sessionId = id;
        return this;
    }

    /** Resumes a stored session, with its history, cost, file state and prompt. */
    public EngineBuilder resume(String sessionId) {
        options.resume = Options.Resume.BY_ID;
        options.resumeId = Objects.requireNonNull(sessionId, "sessionId");
        return this;
    }

    /** Resumes the session of this folder that was changed last. */
    public EngineBuilder continueLatest() {
        options.resume = Options.Resume.LATEST;
        return this;
    }

    /** Goes on from a message of the resumed session, leaving out all that came after it. */
    public EngineBuilder resumeAt(String messageId) {
        options.resumeAt = messageId;
        return this;
    }

    /** Works on a copy of the resumed session, under a new id. */
    public EngineBuilder fork() {
        options.fork = true;
        return this;
    }

    /** Resumes even if another writer seems to hold the session, where the store can fence that writer off. */
    public EngineBuilder takeOver() {
        options.takeOver = true;
        return this;
    }

    /** Sets whether the session is stored; it is by default. If not, its journal is kept in memory. */
    public EngineBuilder persistSession(boolean on) {
        options.persist = on;
        return this;
    }

    /** Ends a turn after each step with {@link Result.Reason#PAUSED}, so that any process can run the next one. */
    public EngineBuilder pauseAfterEachStep() {
        options.pauseAfterEachStep = true;
        return this;
    }

    // Watching and stopping

    /** Sets whether replies also arrive piece by piece, as {@link Event.Partial}. */
    public EngineBuilder partialMessages(boolean on) {
        options.partialMessages = on;
        return this;
    }

    /** Sets whether each stored prompt comes back as an {@link Event.User}. */
    public EngineBuilder replayUserMessages(boolean on) {
        options.replayUserMessages = on;
        return this;
    }

    /** Reports what the engine is busy with, even if the events are not read. It runs on the turn's thread, so it must not wait for the turn or close the engine. */
    public EngineBuilder statusCallback(Consumer<Event.Activity> callback) {
        options.statusCallback = callback;
        return this;
    }

    /** Sends a line about each event to a log. The lines hold prompt text. */
    public EngineBuilder debugLog(Consumer<String> log) {
        options.debugLog = log;
        return this;
    }

    /** Interrupts the running turn, and every later one, once the signal completes in any way. */
    public EngineBuilder cancelOn(CompletionStage<?> signal) {
        options.cancelSignal = signal;
        return this;
    }

    private static int positive(int value, String name) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " must be at least 1, not " + value);
        }
        return value;
    }

    @SafeVarargs
    @SuppressWarnings("varargs") // the array is only read
    private static <T> List<T> plus(List<T> list, T... more) {
        return Stream.concat(list.stream(), Arrays.stream(more).map(Objects::requireNonNull))
                .toList();
    }
}
