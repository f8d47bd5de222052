package dev.gyre.internal.undo;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.extension.Advice;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.journal.Journal;
import dev.gyre.internal.journal.Rewinds;
import dev.gyre.message.Message;
import dev.gyre.permission.PermissionMode;
import dev.gyre.tool.Access;
import dev.gyre.tool.ToolOutput;
import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.FileRewind;
import dev.gyre.undo.Rewind;
import dev.gyre.undo.TurnChanges;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Undo and attribution for one conversation and its subagents. A call that names the file it writes has that file saved
 * first. Any other call that may write has the project scanned before and after. Calls that only read cost nothing.
 */
public final class Checkpoints implements Extension {
    private static final System.Logger LOG = System.getLogger(Checkpoints.class.getName());
    private static final String UNTOLD = "undo.untold";
    private static final int MAX_FILES_IN_NOTE = 50;

    /** A run that is over by then never starts its background work. */
    private static final Duration BACKGROUND_DELAY = Duration.ofMillis(300);

    /** How long closing waits for that work to finish the file that it is at. */
    private static final Duration BACKGROUND_STOP = Duration.ofSeconds(1);

    /**
     * Work ahead of need may be wasted, so the JVM does it for one conversation at a time. The others scan when they
     * first need to. This guards the machine's processors and holds nothing of any conversation.
     */
    private static final Semaphore BACKGROUND = new Semaphore(1);

    private final ExtensionContext context;
    private final UndoSettings settings;
    private final ProjectFiles files;
    private final CommandWatch commands;
    private final Housekeeping housekeeping;

    private volatile @Nullable Thread background;
    private volatile CountDownLatch turnOver = new CountDownLatch(0);

    /** Does no work yet. Files for which {@code readable} is false are never copied. */
    public Checkpoints(ExtensionContext context, Predicate<Path> readable, Supplier<JsonNode> settings) {
        Copies copies = new Copies(context.store().contents());
        this.context = context;
        this.settings = new UndoSettings(settings);
        this.files = new ProjectFiles(context.workspace(), readable, this.settings, copies);
        this.commands = new CommandWatch(context, files);
        this.housekeeping = new Housekeeping(context.store(), copies, this.settings);
    }

    /** Lists the user messages, oldest first. */
    public List<Checkpoint> checkpoints() {
        return ChangeLog.of(context.store(), context.sessionId()).checkpoints();
    }

    /** Returns what was changed after each user message. */
    public List<TurnChanges> changes() {
        return ChangeLog.of(context.store(), context.sessionId()).byTurn(files.root());
    }

    /** Carries out a rewind. No turn may be running. */
    public FileRewind rewind(Rewind request, Journal journal) {
        String id = request.messageId();
        boolean conversation = request.scope() != Rewind.Scope.FILES;
        if (conversation
                && checkpoints().stream().noneMatch(point -> point.messageId().equals(id) && !point.undone())) {
            throw new GyreException(
                    "The conversation has no user message " + id + ", or a rewind has undone it already.");
        }
        FileRewind report = FileRewind.NONE;
        if (request.scope() != Rewind.Scope.CONVERSATION) {
            RewindPlan plan = plan(id, request.force());
            report = request.dryRun() ? plan.report() : restore(plan, request.force());
        }
        if (conversation && !request.dryRun()) {
            Rewinds.toBefore(journal, id); // last, so that it also takes back the note about the files
        }
        return report;
    }

    @Override
    public Optional<String> instructions() {
        String trailer = settings.commitTrailer();
        return trailer.isEmpty() ? Optional.empty() : Optional.of(CommitTrailer.instructions(trailer));
    }

    @Override
    public Advice beforeCall(Call call) {
        if (!call.readOnly()
                && call.access() instanceof Access.Command command
                && !settings.commitTrailer().isEmpty()) {
            return CommitTrailer.check(command.command(), settings.commitTrailer());
        }
        return Advice.NONE;
    }

    @Override
    public void promptStored(Message prompt) {
        Optional<JsonNode> untold = context.recall(UNTOLD);
        if (untold.isPresent() && !untold.get().asString().isEmpty()) {
            context.tell(untold.get().asString());
            context.remember(UNTOLD, JsonNodeFactory.instance.stringNode(""));
        }
        if (turnOver.getCount() == 0 && BACKGROUND.tryAcquire()) {
            CountDownLatch over = new CountDownLatch(1);
            turnOver = over;
            background = Thread.ofVirtual().name("gyre-checkpoints").start(() -> workAhead(over));
        }
    }

    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        Access access = call.access();
        if (call.readOnly() || !settings.enabled()) {
            return work.get();
        }
        if (access instanceof Access.Write write) {
            return aroundWrite(write.path(), work);
        }
        return access instanceof Access.Command || access instanceof Access.Unknown
                ? aroundCommand(access, work)
                : work.get();
    }

    @Override
    public void turnEnding() {
        commands.turnEnding();
    }

    @Override
    public void observe(Event event) {
        if (event instanceof Result) {
            turnOver.countDown();
            commands.turnEnded();
        }
    }

    @Override
    public void close() {
        turnOver.countDown();
        Thread worker = background;
        if (worker != null) {
            worker.interrupt();
            try {
                worker.join(BACKGROUND_STOP);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        commands.turnEnded();
    }

    private ToolOutput aroundWrite(Path named, Supplier<ToolOutput> work) {
        Path path = RealPaths.of(named);
        commands.catchUp();
        List<Change> intended = new ArrayList<>();
        for (Path parent : files.parentsOf(path)) {
            if (Files.notExists(parent)) {
                intended.add(new Change(files.nameOf(parent), Version.ABSENT, ChangeLog.INTERRUPTED));
            }
        }
        intended.add(new Change(files.nameOf(path), files.look(path, true), ChangeLog.INTERRUPTED));
        Step intent = Step.now(Step.Source.TOOL, intended);
        context.record(ChangeLog.INTENT_FACT, intent.write());
        try {
            return work.get();
        } finally {
            context.record(
                    Step.FACT,
                    Step.now(Step.Source.TOOL, files.outcomeOf(intended))
                            .write()
                            .put("closes", intent.id()));
            housekeeping.runIfMuchWasCopied();
        }
    }

    private ToolOutput aroundCommand(Access access, Supplier<ToolOutput> work) {
        BlindSpots blindSpots = access instanceof Access.Command command ? new BlindSpots(files, command) : null;
        try {
            commands.begin();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ToolOutput.error("Interrupted before it started.");
        }
        try {
            return work.get();
        } finally {
            commands.end(blindSpots == null ? List.of() : blindSpots.found());
            housekeeping.runIfMuchWasCopied();
        }
    }

    /** Makes the first scan and prunes the store while the model is answering. It stops when the turn does. */
    private void workAhead(CountDownLatch over) {
        try {
            if (!over.await(BACKGROUND_DELAY.toMillis(), TimeUnit.MILLISECONDS)) {
                if (settings.enabled() && context.permissionMode() != PermissionMode.PLAN) {
                    commands.prepare(() -> over.getCount() == 0);
                }
                housekeeping.runIfDue();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Could not prepare checkpoints or prune the store", e);
        } finally {
            BACKGROUND.release();
        }
    }

    /** The note is kept in the journal, as the next prompt may come in another process. */
    private FileRewind restore(RewindPlan plan, boolean force) {
        FileRewind report = plan.report();
        if (!force && !report.missing().isEmpty()) {
            throw new GyreException("Nothing was changed, as the saved copy is missing for: " + names(report.missing())
                    + ". Force the rewind to restore the other files.");
        }
        if (!plan.changes().isEmpty()) {
            String earlier = context.recall(UNTOLD).map(JsonNode::asString).orElse("");
            String note = "The user undid your changes to these files, so read them again before you rely on them: "
                    + names(report.filesChanged());
            context.remember(UNTOLD, JsonNodeFactory.instance.stringNode((earlier + "\n" + note).strip()));
            new Restorer(files, context).apply(plan.changes());
        }
        return report;
    }

    private RewindPlan plan(String userMessageId, boolean force) {
        if (!settings.enabled()) {
            throw new GyreException("Files cannot be rewound, as the setting checkpoints.enabled is false.");
        }
        return new RewindPlan(files, context.store(), context.sessionId(), userMessageId, force);
    }

    private String names(List<Path> paths) {
        String more = paths.size() > MAX_FILES_IN_NOTE ? " and " + (paths.size() - MAX_FILES_IN_NOTE) + " more" : "";
        return paths.stream().limit(MAX_FILES_IN_NOTE).map(files::nameOf).collect(joining(", ")) + more;
    }
}
