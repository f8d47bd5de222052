package dev.gyre.cli.acp;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.compaction.ContextUsage;
import dev.gyre.error.GyreException;
import dev.gyre.event.Result;
import dev.gyre.event.Turn;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Prompt;
import dev.gyre.model.StopReason;
import java.util.concurrent.atomic.AtomicBoolean;
import tools.jackson.databind.node.ObjectNode;

/** One conversation in the editor, which has one prompt at a time. Thread-safe. */
final class EditorSession implements AutoCloseable {
    private final SessionLink link;
    private final ToolCalls calls;
    private final QueryEngine engine;
    private final Controls controls;
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile boolean cancelled;

    EditorSession(EngineBuilder builder, SessionLink link) {
        this.link = link;
        this.calls = new ToolCalls(link);
        this.engine =
                builder.permissionCallback(new EditorPermissions(link, calls)).open();
        this.controls = new Controls(engine, link);
    }

    Controls controls() {
        return controls;
    }

    /** Submits the prompt at once, so that a cancel that follows it on the input finds its turn. */
    void prompt(RpcPeer.Request request) {
        Prompt prompt = Contents.toPrompt(request.params().path("prompt"));
        if (busy.getAndSet(true)) {
            throw new RpcException(RpcException.INVALID_REQUEST, "This session is still answering a prompt.");
        }
        cancelled = false;
        Turn turn = engine.submitMessage(prompt);
        request.onCancel(this::cancel);
        request.inBackground(() -> request.reply(Json.object().put("stopReason", play(turn))));
    }

    void cancel() {
        cancelled = true;
        engine.interrupt();
    }

    void replay() {
        new Updates(link, calls, controls).replay(engine.messages());
    }

    @Override
    public void close() {
        cancelled = true;
        engine.close();
    }

    private String play(Turn turn) {
        try (turn) {
            turn.forEach(new Updates(link, calls, controls)::show);
            calls.failOpenOnes();
            Result result = turn.result();
            showUsage(result);
            return stopReason(result);
        } finally {
            busy.set(false);
        }
    }

    private void showUsage(Result result) {
        ContextUsage context = engine.contextUsage();
        ObjectNode usage = Json.object().put("used", context.tokens()).put("size", context.window());
        result.bill()
                .usd()
                .ifPresent(usd -> usage.putObject("cost").put("amount", usd).put("currency", "USD"));
        link.update("usage_update", usage);
    }

    /** The protocol has no stop reason for a failure, which is therefore the error of the request. */
    private String stopReason(Result result) {
        if (cancelled || result.wasInterrupted()) {
            return "cancelled";
        } else if (!result.isError()) {
            return "end_turn";
        } else if (result.reason() == Result.Reason.MAX_TURNS) {
            return "max_turn_requests";
        } else if (result.reason() == Result.Reason.MODEL_ERROR && result.stopReason() == StopReason.REFUSAL) {
            return "refusal";
        } else if (result.reason() == Result.Reason.MODEL_ERROR && result.stopReason() == StopReason.MAX_TOKENS) {
            return "max_tokens";
        }
        throw new GyreException(String.join("\n", result.errors()));
    }
}
