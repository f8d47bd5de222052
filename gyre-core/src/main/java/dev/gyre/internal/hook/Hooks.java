package dev.gyre.internal.hook;

import dev.gyre.extension.Advice;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.extension.Subagent;
import dev.gyre.hook.Hook;
import dev.gyre.hook.HookEvent;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.support.Names;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.tool.Access;
import dev.gyre.tool.ToolOutput;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The hooks of one conversation. With none set, each event costs a look at an empty list. Thread-safe. */
public final class Hooks implements Extension {

    /** Judges a hook's {@code if}. */
    @FunctionalInterface
    public interface RuleTest {
        boolean matches(String rule, String toolName, ObjectNode input, Access access);
    }

    private final Dispatcher dispatcher;
    private final ToolHooks toolHooks;

    private final Map<String, String> exports = new ConcurrentHashMap<>();
    private final AtomicBoolean started = new AtomicBoolean();

    /** @throws GyreException if a hook is malformed */
    public Hooks(
            ExtensionContext context,
            Settings settings,
            List<Hook> callbacks,
            RuleTest rules,
            Supplier<Path> newOutputFile) {
        this.dispatcher = new Dispatcher(context, settings, callbacks, newOutputFile);
        this.toolHooks = new ToolHooks(dispatcher, rules);
    }

    /** Returns the variables that SessionStart hooks have exported for shell commands. */
    public Map<String, String> environment() {
        return Collections.unmodifiableMap(exports);
    }

    @Override
    public void sessionStarted(Start reason) {
        started.set(true);
        Set<String> unknown = dispatcher.handlers().unknownEvents();
        if (!unknown.isEmpty()) {
            dispatcher.warn("hook_unsupported", "Gyre never runs the hooks of " + String.join(", ", unknown) + ".");
        }
        start(Names.of(reason));
    }

    @Override
    public Optional<String> reviewPrompt(Message prompt) {
        List<Handler> matching = dispatcher.matching(HookEvent.USER_PROMPT_SUBMIT, null);
        if (matching.isEmpty()) {
            return Optional.empty();
        }
        List<Answer> answers = dispatcher.fire(
                matching, dispatcher.input(HookEvent.USER_PROMPT_SUBMIT, null).put("prompt", prompt.text()));
        Optional<String> refusal = dispatcher.objections(answers).or(() -> stopReason(answers));
        if (refusal.isEmpty()) {
            dispatcher.tellContext(answers);
        }
        return refusal;
    }

    @Override
    public boolean watches(Block.ToolCall call) {
        return !dispatcher.matching(HookEvent.PRE_TOOL_USE, call.name()).isEmpty()
                || !dispatcher.matching(HookEvent.POST_TOOL_USE, call.name()).isEmpty()
                || !dispatcher
                        .matching(HookEvent.POST_TOOL_USE_FAILURE, call.name())
                        .isEmpty();
    }

    @Override
    public Advice beforeCall(Call call) {
        return toolHooks.before(call);
    }

    @Override
    public Optional<Decision> answer(PermissionRequest request) {
        return toolHooks.answer(request);
    }

    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        return toolHooks.after(call, work.get());
    }

    @Override
    public Optional<String> beforeStop(String answer, boolean again, @Nullable Subagent agent) {
        HookEvent event = agent == null ? HookEvent.STOP : HookEvent.SUBAGENT_STOP;
        List<Handler> matching = dispatcher.matching(event, agent == null ? null : agent.type());
        if (matching.isEmpty()) {
            return Optional.empty();
        }
        ObjectNode input =
                dispatcher.input(event, agent).put("stop_hook_active", again).put("last_assistant_message", answer);
        List<Answer> answers = dispatcher.fire(matching, input);
        if (stopReason(answers).isPresent()) {
            return Optional.empty();
        }
        return dispatcher.join(
                answers.stream().flatMap(each -> Stream.of(each.blockReason().orElse(""), each.context())));
    }

    @Override
    public Optional<String> beforeSummary(boolean manual, String focus) {
        String instructions = focus.isEmpty() ? null : focus;
        return dispatcher.objections(aroundSummary(HookEvent.PRE_COMPACT, manual, "custom_instructions", instructions));
    }

    @Override
    public void afterSummary(boolean manual, String summary) {
        dispatcher.notice(aroundSummary(HookEvent.POST_COMPACT, manual, "compact_summary", summary));
        start("compact");
    }

    @Override
    public void sessionCleared() {
        end("clear");
    }

    @Override
    public void close() {
        try (dispatcher) {
            end("other");
        }
    }

    /** Only a session that has started ends, and only once. */
    private void end(String reason) {
        List<Handler> matching =
                started.getAndSet(false) ? dispatcher.matching(HookEvent.SESSION_END, reason) : List.of();
        if (!matching.isEmpty()) {
            dispatcher.fire(
                    matching, dispatcher.input(HookEvent.SESSION_END, null).put("reason", reason));
        }
    }

    private void start(String source) {
        List<Handler> matching = dispatcher.matching(HookEvent.SESSION_START, source);
        if (!matching.isEmpty()) {
            exports.putAll(dispatcher.fireForExports(
                    matching, dispatcher.input(HookEvent.SESSION_START, null).put("source", source)));
        }
    }

    private List<Answer> aroundSummary(HookEvent event, boolean manual, String field, @Nullable String value) {
        String trigger = manual ? "manual" : "auto";
        return dispatcher.fire(
                dispatcher.matching(event, trigger),
                dispatcher.input(event, null).put("trigger", trigger).put(field, value));
    }

    private static Optional<String> stopReason(List<Answer> answers) {
        return answers.stream().flatMap(answer -> answer.stopReason().stream()).findFirst();
    }
}
