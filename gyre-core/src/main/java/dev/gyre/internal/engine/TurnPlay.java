package dev.gyre.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.extension.Command;
import dev.gyre.internal.command.Attachments;
import dev.gyre.internal.command.PromptReader;
import dev.gyre.internal.journal.Conversation;
import dev.gyre.internal.journal.Ending;
import dev.gyre.internal.journal.Entry;
import dev.gyre.internal.journal.TurnState;
import dev.gyre.internal.loop.Loop;
import dev.gyre.internal.loop.OpenCalls;
import dev.gyre.internal.loop.Scope;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.request.Halt;
import dev.gyre.internal.support.Cancellation;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.AnswerTool;
import dev.gyre.internal.turn.EventChannel;
import dev.gyre.internal.turn.TurnThread;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Prompt;
import dev.gyre.model.Model;
import dev.gyre.permission.Decision;
import dev.gyre.tool.Tool;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Plays one turn of the main agent: sets it up, runs the loop, and ends it with one result whatever happens. */
final class TurnPlay implements TurnThread.Work {
    private static final System.Logger LOG = System.getLogger(TurnPlay.class.getName());

    /** What a turn starts from. */
    sealed interface Input {}

    record NewPrompt(Prompt prompt) implements Input {}

    /** Goes on where the journal stops. The decision answers the approval that is open there. */
    record Resumption(@Nullable Decision decision) implements Input {}

    private final Engine engine;
    private final Session session;
    private final Input input;
    private final Instant submittedAt;
    private final List<Permissions.Grant> temporaryRules = new CopyOnWriteArrayList<>();
    private final Cancellation cancellation = new Cancellation();
    private final AgentTools tools;
    private final TurnInbox inbox;
    private volatile @Nullable Scope scope;
    private volatile @Nullable AnswerTool answerTool;

    private volatile boolean hasOwnRules;
    private Map<String, Command> commands = Map.of();
    private boolean journalled;
    private boolean clearing;
    private String output = "";

    TurnPlay(Engine engine, Session session, Input input) {
        this.engine = engine;
        this.session = session;
        this.input = input;
        this.submittedAt = session.workspace().clock().instant();
        this.tools = new AgentTools(session, this::offeredTools);
        this.inbox = new TurnInbox(session, tools, cancellation);
    }

    @Override
    public Cancellation cancellation() {
        return cancellation;
    }

    @Override
    public Result play(EventChannel channel, @Nullable AnswerTool askedFor) {
        answerTool = askedFor != null ? askedFor : engine.answerTool();
        session.setTurn(this);
        session.mailbox().turnStarted();
        Ending ending;
        try {
            open(channel);
            ending = switch (input) {
                case NewPrompt(Prompt prompt) -> answer(prompt);
                case Resumption(Decision decision) -> resume(decision);
            };
        } catch (Halt halt) {
            ending = halt.ending();
        } catch (Throwable failure) { // a caller's extension or model may throw anything, and the turn must still end
            ending = cancellation.isCancelled() ? Halt.interrupted().ending() : failed(failure);
        }
        return end(cleanUp(ending));
    }

    @Override
    public Result skip() {
        return outsideJournal(new Entry.TurnEnded(Halt.interrupted().ending(), submittedAt, List.of()));
    }

    Scope scope() {
        return requireNonNull(scope, "the turn has been opened");
    }

    Attachments attachments() {
        return new Attachments(scope(), session.mailbox()::tell, session.options().mentions);
    }

    /** Lets rules hold until this turn ends. */
    void allow(List<String> rules) {
        hold(rules, session.permissions().allowForNow(rules));
    }

    void deny(List<String> rules) {
        hold(rules, session.permissions().denyForNow(rules));
    }

    private void hold(List<String> rules, Permissions.Grant grant) {
        temporaryRules.add(grant);
        if (!rules.isEmpty()) {
            hasOwnRules = true;
        }
    }

    void clearAfterwards() {
        clearing = true;
    }

    /** The reader gets its first event even if this fails. */
    private void open(EventChannel channel) {
        ObjectNode details = Json.object();
        List<String> toolNames = new ArrayList<>();

        try {
            session.subagents()
                    .mainAgent()
                    .ifPresent(agent -> temporaryRules.add(session.permissions().denyForNow(agent.deny())));
            useModel(session.models().current());
            engine.takeStart()
                    .ifPresent(reason -> cancellation.interruptibly(() -> {
                        session.extensions().sessionStarted(reason);
                        return reason;
                    }));
            tools.refresh().forEach(tool -> toolNames.add(tool.spec().name()));
            commands = session.commands();
            session.extensions().describe(details);
        } finally {
            session.events().attach(channel, init(toolNames, details));
        }
    }

    private Event.Init init(List<String> toolNames, ObjectNode details) {
        return new Event.Init(
                session.journal().sessionId(),
                session.workspace().folder(),
                session.models().current().info().name(),
                session.permissions().mode(),
                List.copyOf(toolNames),
                List.copyOf(commands.keySet()),
                details);
    }

    private Ending answer(Prompt prompt) {
        PromptReader reader = new PromptReader(
                scope(), commands, attachments(), session.mailbox()::tell, session.options().shellEscapes);
        return switch (cancellation.interruptibly(() -> reader.read(prompt))) {
            case Command.Output(String text) -> answerLocally(text);
            case Command.Expansion expansion -> askModel(prompt, expansion);
        };
    }

    private Ending answerLocally(String text) {
        output = text;
        session.events().emit(new Event.CommandOutput(text));
        return Ending.COMPLETED;
    }

    private Ending askModel(Prompt prompt, Command.Expansion expansion) {
        Model model = expansion.model() == null
                ? session.models().current()
                : session.models().named(expansion.model());
        if (prompt.query()) {
            model.requireReady();
        }
        allow(expansion.allow());
        deny(expansion.deny());
        useModel(model);
        begin(inbox.messageOf(prompt, expansion.content()));
        return prompt.query() ? loop(null) : Ending.COMPLETED;
    }

    private void begin(Message prompt) {
        inbox.review(prompt).ifPresent(reason -> {
            throw new Halt(Result.Reason.HOOK_STOPPED, reason);
        });
        OpenCalls.abandon(session.journal());
        AnswerTool answer = answerTool;
        session.journal()
                .append(new Entry.TurnStarted(
                        prompt.id(),
                        submittedAt,
                        answer == null ? null : answer.spec().inputSchema()));
        journalled = true;
        inbox.storeFirst(prompt);
    }

    private Ending resume(@Nullable Decision decision) {
        Conversation conversation = session.journal().conversation();
        TurnState last = conversation.turn();
        Optional<Block.ToolCall> pending = conversation.pendingApproval();
        if (decision != null && pending.isEmpty()) {
            throw new GyreException(
                    "No approval is open in session " + session.journal().sessionId() + ".");
        } else if (last.isOver() && pending.isEmpty()) {
            throw new GyreException("Session " + session.journal().sessionId() + " has no unfinished turn.");
        }
        session.models().current().requireReady();
        if (answerTool == null && last.schema() != null) {
            answerTool = AnswerTool.of(last.schema());
            tools.refresh();
        }
        if (last.isOver()) {
            session.journal().append(new Entry.TurnStarted(Ids.next(), submittedAt, last.schema()));
        }
        journalled = true;
        return loop(decision);
    }

    private Ending loop(@Nullable Decision decision) {
        Loop loop = new Loop(scope(), decision);
        if (!session.options().pauseAfterEachStep) {
            return loop.run();
        }
        Optional<Ending> ending;
        do {
            ending = loop.step();
        } while (ending.isEmpty() && !isAllInJournal());
        return ending.orElse(Ending.PAUSED);
    }

    /** A pause would stop the background subagents, and forget the rules or the model that only this turn has. */
    private boolean isAllInJournal() {
        return !hasOwnRules
                && !session.subagents().anyInBackground()
                && scope().requester().model().equals(session.models().current().info());
    }

    private void useModel(Model model) {
        scope = new Scopes(session).ofMainAgent(model, tools, inbox, cancellation);
    }

    private List<Tool> offeredTools() {
        List<Tool> offered = ToolChoice.ofMainAgent(session);
        if (answerTool != null) {
            offered.add(answerTool);
        }
        return offered;
    }

    /** Lets the extensions clean up, and returns how the turn ends after that. */
    private Ending cleanUp(Ending ending) {
        temporaryRules.forEach(Permissions.Grant::close);
        try {
            session.extensions().turnEnding();
            return ending;
        } catch (Throwable failure) {
            return firstFailure(ending, failure);
        }
    }

    private Result end(Ending ending) {
        Entry.TurnEnded ended = new Entry.TurnEnded(
                ending, session.workspace().clock().instant(), session.events().takeDiagnostics());
        Result result;
        try {
            session.mailbox().turnEnded();
            session.outputs().upload();
            result = journalled && ending.reason() != Result.Reason.PAUSED
                    ? (Result) session.journal().store(ended).getLast()
                    : outsideJournal(ended);
            if (clearing) {
                engine.clear();
            }
        } catch (RuntimeException failure) {
            result = outsideJournal(
                    new Entry.TurnEnded(firstFailure(ending, failure), ended.time(), ended.diagnostics()));
        }
        session.setTurn(null);
        session.events().detach(result);
        return result;
    }

    private Ending firstFailure(Ending ending, Throwable later) {
        return ending.error().isEmpty() ? failed(later) : ending;
    }

    private Ending failed(Throwable failure) {
        LOG.log(failure instanceof GyreException ? Level.DEBUG : Level.ERROR, "A turn failed", failure);
        return new Ending(
                journalled ? Result.Reason.ENGINE_ERROR : Result.Reason.TURN_SETUP_FAILED, Texts.describe(failure));
    }

    private Result outsideJournal(Entry.TurnEnded ended) {
        return session.journal()
                .conversation()
                .resultOutsideJournal(new Entry.TurnStarted("", submittedAt, null), ended, output);
    }
}
