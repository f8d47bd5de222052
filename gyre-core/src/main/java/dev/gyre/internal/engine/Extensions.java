package dev.gyre.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.event.Event;
import dev.gyre.extension.Advice;
import dev.gyre.extension.Call;
import dev.gyre.extension.Command;
import dev.gyre.extension.Extension;
import dev.gyre.extension.Subagent;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolOutput;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A conversation's extensions as one. The first is outermost where they wrap something, and is closed last. */
final class Extensions implements Extension {
    private static final System.Logger LOG = System.getLogger(Extensions.class.getName());

    private final List<Extension> all = new CopyOnWriteArrayList<>();

    <E extends Extension> E add(E extension) {
        all.add(extension);
        return extension;
    }

    <E> Optional<E> find(Class<E> type) {
        return first(extension -> type.isInstance(extension) ? Optional.of(type.cast(extension)) : Optional.empty());
    }

    @Override
    public void turnSubmitted() {
        all.forEach(Extension::turnSubmitted);
    }

    @Override
    public void sessionStarted(Start reason) {
        all.forEach(extension -> extension.sessionStarted(reason));
    }

    @Override
    public List<Tool> tools() {
        return joined(Extension::tools);
    }

    @Override
    public Optional<String> instructions() {
        List<String> parts =
                joined(extension -> extension.instructions().stream().toList());
        return parts.isEmpty() ? Optional.empty() : Optional.of(String.join("\n\n", parts));
    }

    @Override
    public List<Command> commands() {
        return joined(Extension::commands);
    }

    @Override
    public void describe(ObjectNode details) {
        all.forEach(extension -> extension.describe(details));
    }

    @Override
    public Optional<String> reviewPrompt(Message prompt) {
        return first(extension -> extension.reviewPrompt(prompt));
    }

    @Override
    public void promptStored(Message prompt) {
        all.forEach(extension -> extension.promptStored(prompt));
    }

    @Override
    public Reply aroundRequest(ModelInfo model, ModelRequest request, Attempt attempt) throws ModelException {
        Attempt wrapped = attempt;
        for (Extension extension : all.reversed()) {
            Attempt inner = wrapped;
            wrapped = () -> extension.aroundRequest(model, request, inner);
        }
        return wrapped.send();
    }

    @Override
    public boolean watches(Block.ToolCall call) {
        for (Extension extension : all) {
            if (extension.watches(call)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Advice beforeCall(Call call) {
        Advice advice = Advice.NONE;
        for (Extension extension : all) {
            advice = advice.and(extension.beforeCall(call));
        }
        return advice;
    }

    @Override
    public Optional<Decision> answer(PermissionRequest request) {
        return first(extension -> extension.answer(request));
    }

    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        Supplier<ToolOutput> wrapped = work;
        for (Extension extension : all.reversed()) {
            Supplier<ToolOutput> inner = wrapped;
            wrapped = () -> extension.aroundCall(call, inner);
        }
        return wrapped.get();
    }

    @Override
    public Optional<String> beforeStop(String answer, boolean again, @Nullable Subagent agent) {
        return first(extension -> extension.beforeStop(answer, again, agent));
    }

    @Override
    public Optional<String> beforeSummary(boolean manual, String focus) {
        return first(extension -> extension.beforeSummary(manual, focus));
    }

    @Override
    public void afterSummary(boolean manual, String summary) {
        all.forEach(extension -> extension.afterSummary(manual, summary));
    }

    /** One that fails must not keep the others from cleaning up, so the first failure is thrown only at the end. */
    @Override
    public void turnEnding() {
        RuntimeException first = null;
        for (Extension extension : all) {
            try {
                extension.turnEnding();
            } catch (RuntimeException failure) {
                first = requireNonNullElse(first, failure);
            }
        }
        if (first != null) {
            throw first;
        }
    }

    @Override
    public void observe(Event event) {
        for (Extension extension : all) {
            extension.observe(event);
        }
    }

    @Override
    public void sessionCleared() {
        all.forEach(Extension::sessionCleared);
    }

    @Override
    public void close() {
        for (Extension extension : all.reversed()) {
            try {
                extension.close();
            } catch (RuntimeException failure) {
                LOG.log(Level.WARNING, "An extension failed to close; the others are closed regardless", failure);
            }
        }
    }

    private <T> List<T> joined(Function<Extension, List<T>> part) {
        List<T> joined = new ArrayList<>();
        for (Extension extension : all) {
            joined.addAll(part.apply(extension));
        }
        return joined;
    }

    private <T> Optional<T> first(Function<Extension, Optional<T>> question) {
        for (Extension extension : all) {
            Optional<T> answer = question.apply(extension);
            if (answer.isPresent()) {
                return answer;
            }
        }
        return Optional.empty();
    }
}
