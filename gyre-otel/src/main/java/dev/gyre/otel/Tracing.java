package dev.gyre.otel;

import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.tool.ToolOutput;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Traces one conversation. The engine runs turns and calls on threads of its own, so each span is given its parent
 * explicitly, and is then made current for the code that it wraps.
 */
final class Tracing implements Extension {
    private static final String AGENT = "gyre";
    private static final Map<String, String> PROVIDER_NAMES = Map.ofEntries(
            Map.entry("bedrock", "aws.bedrock"),
            Map.entry("vertex", "gcp.vertex_ai"),
            Map.entry("foundry", "azure.ai.inference"),
            Map.entry("gemini", "gcp.gemini"));

    private final ExtensionContext conversation;
    private final Tracer tracer;
    private final Metrics metrics;
    private final boolean withContent;
    private final AtomicReference<@Nullable Operation> turn = new AtomicReference<>();
    private volatile Context submitter = Context.root();

    /** Outlasts its turn, for subagents that go on in the background. */
    private volatile Context inTurn = Context.root();

    Tracing(ExtensionContext conversation, Tracer tracer, Metrics metrics, boolean withContent) {
        this.conversation = conversation;
        this.tracer = tracer;
        this.metrics = metrics;
        this.withContent = withContent;
    }

    @Override
    public void turnSubmitted() {
        submitter = Context.current();
    }

    @Override
    public Optional<String> reviewPrompt(Message prompt) {
        Operation running = turn.get();
        if (running != null) {
            running.content(Keys.INPUT_MESSAGES, () -> ContentJson.input(prompt.content()));
        }
        return Optional.empty();
    }

    @Override
    public void observe(Event event) {
        switch (event) {
            case Event.Init init -> startTurn(init.model());
            case Event.Denied denied ->
                note(
                        "gyre.call.denied",
                        Attributes.of(Keys.TOOL, denied.denial().call().name()));
            case Event.Compacted shed -> note("gyre.compaction", Attributes.of(Keys.COMPACTION_LAYER, shed.layer()));
            case Result result -> Optional.ofNullable(turn.getAndSet(null)).ifPresent(ended -> endTurn(ended, result));
            default -> {}
        }
    }

    @Override
    public Reply aroundRequest(ModelInfo model, ModelRequest request, Attempt attempt) throws ModelException {
        try (Operation chat = start("chat", model.name(), SpanKind.CLIENT, inTurn, about(model.name()));
                Scope current = inTurn.with(chat.span()).makeCurrent()) {
            chat.span().setAttribute(Keys.MAX_TOKENS, request.maxTokens());
            try {
                Reply reply = attempt.send();
                String stop = Names.of(reply.stopReason());
                chat.span().setAttribute(Keys.RESPONSE_ID, reply.id()).setAttribute(Keys.FINISH_REASONS, List.of(stop));
                chat.content(Keys.OUTPUT_MESSAGES, () -> ContentJson.output(reply.content(), stop));
                chat.billed(reply.charges());
                return reply;
            } catch (ModelException failure) {
                chat.billed(failure.charges());
                chat.fail(Names.of(failure.kind()), String.valueOf(failure.getMessage()));
                throw failure;
            } catch (RuntimeException failure) {
                chat.fail(failure);
                throw failure;
            }
        }
    }

    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        String name = call.toolCall().name();
        try (Operation tool = start("execute_tool", name, SpanKind.INTERNAL, inTurn, Attributes.of(Keys.TOOL, name));
                Scope current = inTurn.with(tool.span()).makeCurrent()) {
            tool.span().setAttribute(Keys.CALL_ID, call.toolCall().id());
            if (call.agent() != null) {
                tool.span()
                        .setAttribute(Keys.AGENT_ID, call.agent().id())
                        .setAttribute(Keys.AGENT_NAME, call.agent().type());
            }
            tool.content(
                    Keys.CALL_ARGUMENTS,
                    () -> ContentJson.cut(Json.write(call.toolCall().input())));
            try {
                ToolOutput output = work.get();
                tool.content(Keys.CALL_RESULT, () -> ContentJson.cut(output.text()));
                if (output.isError()) {
                    tool.fail("tool_error", output.text());
                }
                return output;
            } catch (RuntimeException failure) {
                tool.fail(failure);
                throw failure;
            }
        }
    }

    private void startTurn(String model) {
        Operation started = start("invoke_agent", AGENT, SpanKind.INTERNAL, submitter, about(model));
        started.span().setAttribute(Keys.AGENT_NAME, AGENT);
        inTurn = submitter.with(started.span());
        turn.set(started);
    }

    private static void endTurn(Operation ended, Result result) {
        try (ended) {
            String reason = Names.of(result.reason());
            ended.span().setAttribute(Keys.TURN_REASON, reason).setAttribute(Keys.TURN_STEPS, result.steps());
            ended.used(result.usage());
            if (result.isError()) {
                ended.fail(reason, String.join("\n", result.errors()));
            } else {
                ended.content(
                        Keys.OUTPUT_MESSAGES, () -> ContentJson.output(List.of(Block.text(result.text())), reason));
            }
        }
    }

    private void note(String name, Attributes attributes) {
        Span.fromContext(inTurn).addEvent(name, attributes);
    }

    private Operation start(String operation, String subject, SpanKind kind, Context parent, Attributes attributes) {
        Attributes series =
                attributes.toBuilder().put(Keys.OPERATION, operation).build();
        Span span = tracer.spanBuilder(operation + " " + subject)
                .setParent(parent)
                .setSpanKind(kind)
                .setAllAttributes(series)
                .setAttribute(Keys.CONVERSATION, conversation.sessionId())
                .startSpan();
        return new Operation(span, series, metrics, withContent);
    }

    private static Attributes about(String model) {
        int slash = model.indexOf('/');
        String provider = slash < 0 ? "anthropic" : model.substring(0, slash);
        return Attributes.of(
                Keys.PROVIDER, PROVIDER_NAMES.getOrDefault(provider, provider), Keys.MODEL, model.substring(slash + 1));
    }
}
