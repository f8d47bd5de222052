package dev.gyre.internal.hook;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.extension.Subagent;
import dev.gyre.hook.Hook;
import dev.gyre.hook.HookEvent;
import dev.gyre.internal.output.OutputLimit;
import dev.gyre.internal.settings.Layer;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.session.FileSessionStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Finds the hooks of an event, runs them, and acts on the parts of their answers that all events share. Thread-safe. */
final class Dispatcher implements AutoCloseable {
    private static final int MAX_TEXT_CHARS = 10_000;

    private final ExtensionContext context;
    private final Settings settings;
    private final List<Hook> callbacks;
    private final Supplier<Path> newOutputFile;
    private final Runner runner;
    private final Set<Thread> detached = ConcurrentHashMap.newKeySet();
    private volatile Handlers handlers;

    Dispatcher(ExtensionContext context, Settings settings, List<Hook> callbacks, Supplier<Path> newOutputFile) {
        this.newOutputFile = newOutputFile;
        this.context = context;
        this.settings = settings;
        this.callbacks = List.copyOf(callbacks);
        this.runner = new Runner(context);
        this.handlers = Handlers.read(settings.layers(), callbacks);
    }

    /** Returns the hooks as the settings stand now. */
    @SuppressWarnings("ReferenceEquality") // the settings keep the same list until they change
    Handlers handlers() {
        List<Layer> layers = settings.layers();
        Handlers known = handlers;
        if (known.layers() != layers) {
            known = Handlers.read(layers, callbacks);
            handlers = known;
        }
        return known;
    }

    /** Returns the hooks of an event whose matcher fits, or all of them if the event has no subject. */
    List<Handler> matching(HookEvent event, @Nullable String subject) {
        List<Handler> matching = new ArrayList<>();
        for (Handler handler : handlers().all()) {
            if (handler.event() == event
                    && (subject == null || handler.matcher().test(subject))) {
                matching.add(handler);
            }
        }
        return matching;
    }

    /** Returns the fields that every event has. */
    ObjectNode input(HookEvent event, @Nullable Subagent agent) {
        ObjectNode input = Json.object()
                .put("hook_event_name", event.id())
                .put("session_id", context.sessionId())
                .put("transcript_path", journalPath())
                .put("cwd", context.workspace().folder().toString())
                .put("permission_mode", context.permissionMode().id());
        return agent == null ? input : input.put("agent_id", agent.id()).put("agent_type", agent.type());
    }

    List<Answer> fire(List<Handler> matching, ObjectNode input) {
        return fire(matching, input, Map.of());
    }

    /**
     * Runs hooks, each command once, and returns the answers of those that are waited for. On an interrupt, which stays
     * set, they all count as broken.
     */
    List<Answer> fire(List<Handler> matching, ObjectNode input, Map<String, String> variables) {
        Set<List<Object>> seen = new HashSet<>();
        List<Handler> awaited = new ArrayList<>();
        for (Handler handler : matching) {
            if (!seen.add(List.of(handler.body(), handler.async(), handler.strict()))) {
                continue;
            }
            if (handler.async()) {
                detach(handler, input);
            } else {
                awaited.add(handler);
            }
        }
        try {
            List<Answer> answers = runner.run(awaited, input, variables);
            for (Answer answer : answers) {
                report(answer);
                if (answer.handler().event() != HookEvent.SESSION_END) {
                    answer.stopReason().ifPresent(context::stopTurn);
                }
            }
            return answers;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return awaited.stream()
                    .map(handler -> Answer.broken(handler, "was interrupted"))
                    .toList();
        }
    }

    /** Runs a hook without waiting. It can decide nothing, but the model gets its context later. */
    void detach(Handler handler, ObjectNode input) {
        Thread thread = Thread.ofVirtual().name("gyre-hook").unstarted(() -> {
            try {
                List<Answer> answers = runner.run(List.of(handler), input, Map.of());
                report(answers.getFirst());
                tellContext(answers);
            } catch (InterruptedException e) {
                // The conversation is closing.
            } finally {
                detached.remove(Thread.currentThread());
            }
        });
        detached.add(thread);
        thread.start();
    }

    /** Runs hooks that may append shell commands to {@code CLAUDE_ENV_FILE}, and returns what those export. */
    Map<String, String> fireForExports(List<Handler> matching, ObjectNode input) {
        try {
            Path file = Files.createTempFile("gyre-env", ".sh");
            try {
                Map<String, String> variables = Map.of("CLAUDE_ENV_FILE", file.toString());
                notice(fire(matching, input, variables));
                return Files.size(file) == 0 ? Map.of() : runner.exports(variables);
            } finally {
                Files.deleteIfExists(file);
            }
        } catch (IOException | GyreException e) {
            warn("hook_failed", "The variables of the SessionStart hooks are not set. " + Texts.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return Map.of();
    }

    /** Handles answers at an event that cannot be blocked: context goes to the model, objections to the user. */
    void notice(List<Answer> answers) {
        tellContext(answers);
        objections(answers).ifPresent(reason -> warn("hook_message", reason));
    }

    void tellContext(List<Answer> answers) {
        context(answers).ifPresent(context::tell);
    }

    Optional<String> context(List<Answer> answers) {
        return join(answers.stream().map(Answer::context));
    }

    Optional<String> objections(List<Answer> answers) {
        return join(answers.stream().flatMap(answer -> answer.blockReason().stream()));
    }

    Optional<String> join(Stream<String> texts) {
        String joined = texts.filter(text -> !text.isBlank()).map(this::limited).collect(joining("\n"));
        return joined.isEmpty() ? Optional.empty() : Optional.of(joined);
    }

    String limited(String text) {
        return OutputLimit.apply(Texts.wellFormed(text), MAX_TEXT_CHARS, newOutputFile);
    }

    void warn(String topic, String message) {
        context.emit(new Event.Warning(topic, limited(message)));
    }

    @Override
    public void close() {
        detached.forEach(Thread::interrupt);
        runner.close();
    }

    /** Returns the journal's file, or empty text if the store keeps none. */
    private String journalPath() {
        if (context.store() instanceof FileSessionStore files) {
            Path journal = files.journalFile(context.sessionId());
            return Files.exists(journal) ? journal.toString() : "";
        }
        return "";
    }

    private void report(Answer answer) {
        if (!answer.failure().isEmpty()) {
            warn("hook_failed", answer.describeFailure());
        }
        if (!answer.text("systemMessage").isEmpty()) {
            warn("hook_message", answer.text("systemMessage"));
        }
    }
}
