package dev.gyre.internal.engine;

import dev.gyre.compaction.ContextUsage;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.Command;
import dev.gyre.internal.agent.Subagents;
import dev.gyre.internal.command.BuiltInCommands;
import dev.gyre.internal.compaction.Compactor;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.journal.OutputFiles;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.prompt.PrefixKeeper;
import dev.gyre.internal.request.Budget;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.undo.Checkpoints;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Puts together the collaborators that live as long as one conversation is open, and gives access to them. */
public final class Session implements AutoCloseable {
    private final Shared shared;
    private final Options options;
    private final Settings settings;
    private final Workspace workspace;
    private final ModelChoice models;
    private final Journal journal;
    private final OutputFiles outputs;
    private final Permissions permissions;
    private final EventRouter events;
    private final Mailbox mailbox;
    private final SystemPrompts prompts;
    private final PrefixKeeper prefix;
    private final News news;
    private final Map<String, Object> hostState;
    private final Extensions extensions = new Extensions();
    private volatile @Nullable TurnPlay turn;

    /** Opens the conversation that the options describe. If that fails, nothing stays open. */
    static Session open(Shared shared, Options options, Budget budget) {
        Session session = new Session(shared, options, budget);
        try {
            session.start();
            return session;
        } catch (RuntimeException failure) {
            session.close();
            throw failure;
        }
    }

    private Session(Shared shared, Options options, Budget budget) {
        this.shared = shared;
        this.options = options;
        this.hostState = options.hostState != null ? options.hostState : new ConcurrentHashMap<>();
        Workspace given =
                new Workspace(realFolder(options.folder), options.environment, shared.gyreHome(), options.clock);
        this.settings = Settings.load(given, options.settingsOptions());
        this.workspace = given.with(settings.environment());
        this.permissions = new Permissions(
                workspace,
                settings,
                options.permissionOptions(),
                path -> outputs().offers(path));
        this.models = new ModelChoice(shared.models(), workspace, settings, options, budget);
        this.journal = Journals.open(options, shared.store(), workspace, engineSettings());
        this.outputs = new OutputFiles(journal, shared.gyreHome());
        this.events = new EventRouter(options);
        this.mailbox = new Mailbox(journal);
        this.prompts = new SystemPrompts(this);
        this.prefix = new PrefixKeeper(
                journal,
                prompts::authored,
                options.systemPrompt != null || options.appendSystemPrompt != null,
                prompts::gathered);
        this.news = new News(this);
    }

    private void start() {
        if (journal.conversation().prefix() == null) {
            prompts.gatherAhead();
        }
        journal.reportTo(events::emit);
        Features.install(this);
        events.observeWith(extensions::observe);
        Journals.acknowledgeDamage(journal, events::emit);
        ToolChoice.warnOfUnknown(this);
        if (!settings.ignored().isEmpty()) {
            events.emit(new Event.Warning(
                    "untrusted_project",
                    "This project is not trusted, so Gyre ignored: " + String.join("; ", settings.ignored())
                            + ". To use them, pass --trust-project (in Java: Trust.TRUSTED)."));
        }
    }

    public Journal journal() {
        return journal;
    }

    public Permissions permissions() {
        return permissions;
    }

    public ModelChoice models() {
        return models;
    }

    public Workspace workspace() {
        return workspace;
    }

    public <E> Optional<E> extension(Class<E> type) {
        return extensions.find(type);
    }

    public Subagents subagents() {
        return extensions.find(Subagents.class).orElseThrow();
    }

    public Checkpoints checkpoints() {
        return extensions.find(Checkpoints.class).orElseThrow();
    }

    Mailbox mailbox() {
        return mailbox;
    }

    /** Returns the slash commands as they stand now, by name. */
    public Map<String, Command> commands() {
        return BuiltInCommands.with(extensions.commands(), new SessionCommands(this));
    }

    /** Stops a subagent or a background job, and returns whether it was running. */
    public boolean stopTask(String taskId) {
        return subagents().stop(taskId)
                || extensions.find(BuiltInTools.class).orElseThrow().stopJob(taskId);
    }

    public ContextUsage contextUsage() {
        return Compactor.usage(
                journal.conversation(),
                models.current().info(),
                engineSettings().maxTokens(),
                settings.merged(),
                options.contextLayers);
    }

    Shared shared() {
        return shared;
    }

    Options options() {
        return options;
    }

    Settings settings() {
        return settings;
    }

    EngineSettings engineSettings() {
        return new EngineSettings(settings.merged());
    }

    Map<String, Object> hostState() {
        return hostState;
    }

    OutputFiles outputs() {
        return outputs;
    }

    EventRouter events() {
        return events;
    }

    SystemPrompts prompts() {
        return prompts;
    }

    PrefixKeeper prefix() {
        return prefix;
    }

    News news() {
        return news;
    }

    Extensions extensions() {
        return extensions;
    }

    TurnPlay turn() {
        TurnPlay running = turn;
        if (running == null) {
            throw new IllegalStateException("No turn is running.");
        }
        return running;
    }

    void setTurn(@Nullable TurnPlay running) {
        turn = running;
    }

    @Override
    public void close() {
        try (journal;
                outputs) {
            extensions.close();
        }
    }

    private static Path realFolder(Path folder) {
        try {
            if (Files.isDirectory(folder)) {
                return folder.toRealPath();
            }
            throw new GyreException(folder + " is not a folder.");
        } catch (IOException e) {
            throw new GyreException("Cannot open the folder " + folder + ": " + Texts.describe(e), e);
        }
    }
}
