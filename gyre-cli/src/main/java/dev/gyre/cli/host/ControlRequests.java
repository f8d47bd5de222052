package dev.gyre.cli.host;

import dev.gyre.QueryEngine;
import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.mcp.McpServers;
import dev.gyre.mcp.McpStatus;
import dev.gyre.model.Thinking;
import dev.gyre.permission.PermissionMode;
import dev.gyre.undo.Rewind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers the host's control requests. Each takes effect as it is read, so it is in order with the prompts around it.
 * Only an answer that may have to wait, perhaps for the host itself, is made on another thread.
 */
final class ControlRequests {
    private static final int MAX_OPEN = 1000;

    private final HostSession session;
    private final HostLink link;
    private final Map<JsonNode, Thread> open = new ConcurrentHashMap<>();

    ControlRequests(HostSession session, HostLink link) {
        this.session = session;
        this.link = link;
    }

    void handle(JsonNode id, JsonNode request) {
        try {
            switch (request.path("subtype").asString("")) {
                case "initialize" -> {
                    QueryEngine engine = session.initialize(request);
                    later(id, () -> HostReplies.capabilities(engine));
                }
                case "interrupt" ->
                    link.reply(id, interrupt(request.path("cancel_queued").asBoolean(false)));
                case "cancel_async_message" ->
                    link.reply(
                            id,
                            Json.object().put("cancelled", session.turns().withdraw(text(request, "message_uuid"))));
                case "set_model" -> done(id, () -> engine().setModel(Json.text(request, "model")));
                case "set_permission_mode" ->
                    done(id, () -> engine().setPermissionMode(PermissionMode.of(text(request, "mode"))));
                case "set_max_thinking_tokens" ->
                    done(id, () -> engine().setThinking(thinking(request.path("max_thinking_tokens"))));
                case "stop_task" -> done(id, () -> stopTask(text(request, "task_id")));
                case "get_context_usage" ->
                    link.reply(
                            id,
                            HostReplies.contextUsage(
                                    engine().contextUsage(), engine().model().name()));
                case "mcp_status" ->
                    link.reply(
                            id,
                            Json.object().set("mcpServers", Json.array(servers().status(), McpStatus::toJson)));
                case "mcp_message" ->
                    done(id, () -> servers().receive(text(request, "server_name"), request.path("message")));
                case "mcp_reconnect" -> doneLater(id, () -> servers().reconnect(text(request, "serverName")));
                case "mcp_toggle" ->
                    doneLater(
                            id,
                            () -> servers()
                                    .toggle(
                                            text(request, "serverName"),
                                            request.path("enabled").asBoolean(true)));
                case "mcp_set_servers" ->
                    later(id, () -> new HostMcp(link).setServers(servers(), request.path("servers")));
                case "rewind_files" ->
                    later(
                            id,
                            () -> rewindFiles(
                                    text(request, "user_message_id"),
                                    request.path("dry_run").asBoolean(false)));
                default ->
                    link.refuse(id, "Gyre does not support the control request " + request.path("subtype") + ".");
            }
        } catch (RuntimeException failure) {
            link.refuse(id, Texts.describe(failure));
        }
    }

    /** Withdraws a request that is still being answered. It gets no reply. */
    void cancel(JsonNode id) {
        Optional.ofNullable(open.remove(id)).ifPresent(Thread::interrupt);
    }

    void awaitAll() {
        try {
            for (Thread answering : List.copyOf(open.values())) {
                answering.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private QueryEngine engine() {
        return session.engine();
    }

    private McpServers servers() {
        return HostMcp.serversOf(engine());
    }

    private ObjectNode interrupt(boolean cancelQueued) {
        Turns turns = session.turns();
        List<String> cancelled = cancelQueued ? turns.withdrawAll() : List.of();
        List<String> stillQueued = turns.waitingIds();
        turns.interrupt();
        return Json.object().set("still_queued", Json.strings(stillQueued)).set("cancelled", Json.strings(cancelled));
    }

    private ObjectNode rewindFiles(String messageId, boolean dryRun) {
        Rewind files = Rewind.to(messageId).filesOnly();
        return HostReplies.rewind(engine().rewind(dryRun ? files.preview() : files));
    }

    private void stopTask(String taskId) {
        if (!engine().stopTask(taskId)) {
            throw new GyreException("No task " + taskId + " is running.");
        }
    }

    private void done(JsonNode id, Runnable change) {
        change.run();
        link.reply(id, Json.object());
    }

    private void doneLater(JsonNode id, Runnable change) {
        later(id, () -> {
            change.run();
            return Json.object();
        });
    }

    private void later(JsonNode id, Callable<ObjectNode> answer) {
        if (open.size() >= MAX_OPEN) {
            throw new GyreException(MAX_OPEN + " control requests are open already.");
        }
        Thread answering = Thread.ofVirtual().unstarted(() -> {
            try {
                ObjectNode payload = answer.call();
                unlessCancelled(id, () -> link.reply(id, payload));
            } catch (Exception failure) {
                unlessCancelled(id, () -> link.refuse(id, Texts.describe(failure)));
            }
        });
        open.put(id, answering);
        answering.start();
    }

    private void unlessCancelled(JsonNode id, Runnable respond) {
        if (open.containsKey(id)) {
            respond.run();
            open.remove(id);
        }
    }

    private static Thinking thinking(JsonNode tokens) {
        return tokens.isNumber() ? Thinking.budget(tokens.intValue()) : Thinking.ADAPTIVE;
    }

    private static String text(JsonNode request, String field) {
        String value = Json.text(request, field);
        if (value == null) {
            throw new GyreException("The request needs the field '" + field + "'.");
        }
        return value;
    }
}
