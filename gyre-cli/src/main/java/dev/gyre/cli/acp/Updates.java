package dev.gyre.cli.acp;

import dev.gyre.event.Event;
import dev.gyre.internal.support.Ids;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.message.Role;
import dev.gyre.model.StreamEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows one turn, or a stored history, as session updates. For one thread. */
final class Updates {
    private static final String MESSAGE = "agent_message_chunk";
    private static final String THOUGHT = "agent_thought_chunk";

    private final SessionLink link;
    private final ToolCalls calls;
    private final Controls controls;

    /** The id under which the reply that is arriving has been shown so far. */
    private @Nullable String streamed;

    Updates(SessionLink link, ToolCalls calls, Controls controls) {
        this.link = link;
        this.calls = calls;
        this.controls = controls;
    }

    void show(Event event) {
        switch (event) {
            case Event.Init init -> controls.announceCommands();
            case Event.Partial partial -> stream(partial.event());
            case Event.Assistant reply -> {
                if (streamed == null) {
                    showProse(reply.message());
                }
                streamed = null;
                showCalls(event);
            }
            case Event.Tombstone dropped -> {
                if (streamed != null) { // the protocol cannot take text back
                    link.warn("The reply above was discarded: " + dropped.reason());
                }
                streamed = null;
            }
            case Event.ToolResult result -> {
                showPlan(result.result());
                showCalls(event);
            }
            case Event.CommandOutput output -> link.chunk(MESSAGE, Ids.next(), SessionLink.text(output.text()));
            case Event.ModeChanged changed -> controls.announceMode();
            case Event.Warning warning -> link.warn(warning.message());
            case Event.Retry retry ->
                link.warn("Trying again (" + retry.attempt() + " of " + retry.maxRetries() + "): " + retry.message());
            default -> showCalls(event);
        }
    }

    void replay(List<Message> history) {
        for (Message message : history) {
            if (!message.meta()) {
                showProse(message);
            }
            message.blocks(Block.ToolCall.class).forEach(calls::announce);
            for (Block.ToolResult result : message.blocks(Block.ToolResult.class)) {
                showPlan(result);
                calls.finish(result, null);
            }
        }
        calls.failOpenOnes();
    }

    /** Of a subagent, the editor sees only the calls. */
    private void showCalls(Event event) {
        switch (event) {
            case Event.Assistant reply ->
                reply.message().blocks(Block.ToolCall.class).forEach(calls::announce);
            case Event.Progress progress -> calls.progress(progress.call(), progress.message());
            case Event.ToolResult result -> calls.finish(result.result(), result.details());
            case Event.FromSubagent inner -> showCalls(inner.event());
            default -> {}
        }
    }

    private void stream(StreamEvent piece) {
        boolean isText = piece.kind() == StreamEvent.Kind.TEXT;
        if ((isText || piece.kind() == StreamEvent.Kind.THINKING)
                && !piece.text().isEmpty()) {
            if (streamed == null) {
                streamed = Ids.next();
            }
            link.chunk(isText ? MESSAGE : THOUGHT, streamed, SessionLink.text(piece.text()));
        }
    }

    private void showProse(Message message) {
        String kind = message.role() == Role.USER ? "user_message_chunk" : MESSAGE;
        for (Block block : message.content()) {
            if (block instanceof Block.Thinking thought && !thought.text().isEmpty()) {
                link.chunk(THOUGHT, message.id(), SessionLink.text(thought.text()));
            }
            Contents.of(block).ifPresent(content -> link.chunk(kind, message.id(), content));
        }
    }

    private void showPlan(Block.ToolResult result) {
        Block.ToolCall call = calls.callOf(result).orElse(null);
        if (call != null && call.name().equals("TodoWrite") && !result.isError()) {
            link.update(
                    "plan",
                    Json.object()
                            .set(
                                    "entries",
                                    Json.array(
                                            call.input().path("todos"),
                                            todo -> Json.object()
                                                    .put("priority", "medium")
                                                    .set("content", todo.path("content"))
                                                    .set("status", todo.path("status")))));
        }
    }
}
