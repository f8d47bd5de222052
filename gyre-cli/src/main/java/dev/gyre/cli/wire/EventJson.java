package dev.gyre.cli.wire;

import dev.gyre.Gyre;
import dev.gyre.cost.Charge;
import dev.gyre.cost.Usage;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.message.BlockJson;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.permission.PermissionMode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the events of a conversation as the messages of the host protocol. */
public final class EventJson {
    /** The release whose protocol Gyre speaks. Hosts read this to tell which features they may use. */
    private static final String PROTOCOL_VERSION = "2.1.328";

    private final Function<String, Optional<ModelInfo>> models;

    /** Takes a way to look up the models that a result's bill names. */
    public EventJson(Function<String, Optional<ModelInfo>> models) {
        this.models = models;
    }

    /** Returns the messages for an event, without {@code session_id}. Some events have none. */
    public List<ObjectNode> messages(Event event, @Nullable String parentCallId) {
        return switch (event) {
            case Event.FromSubagent(String parent, Event inner) -> messages(inner, parent);
            case Event.Assistant reply -> assistant(reply, parentCallId);
            case Event.User(Message message) ->
                List.of(user(message, parentCallId).put("isReplay", true).put("isSynthetic", message.meta()));
            case Event.ToolResult(Message message, JsonNode details) ->
                List.of(
                        details == null
                                ? user(message, parentCallId)
                                : user(message, parentCallId).set("tool_use_result", details));
            case Event.Progress progress when progress.elapsed().isZero() -> List.of();
            case Event.Progress progress ->
                List.of(type("tool_progress")
                        .put("tool_use_id", progress.call().id())
                        .put("tool_name", progress.call().name())
                        .put("parent_tool_use_id", parentCallId)
                        .put("elapsed_time_seconds", progress.elapsed().toMillis() / 1000.0)
                        .put("message", progress.message()));
            case Result result -> List.of(result(result));
            default ->
                Optional.ofNullable(notice(event))
                        .map(json ->
                                List.of(parentCallId == null ? json : json.put("parent_tool_use_id", parentCallId)))
                        .orElse(List.of());
        };
    }

    public ObjectNode result(Result result) {
        ObjectNode json = type("result")
                .put("subtype", Names.of(result.subtype()))
                .put("is_error", result.isError())
                .put("duration_ms", result.duration().toMillis())
                .put("duration_api_ms", result.apiDuration().toMillis())
                .put("num_turns", result.steps());
        if (result.isError()) {
            json.set("errors", Json.strings(result.errors()));
        } else {
            json.put("result", result.text());
        }
        if (result.structuredOutput() != null) {
            json.set("structured_output", result.structuredOutput());
        }
        if (result.deferredCall() != null) {
            json.putObject("deferred_tool_use")
                    .put("id", result.deferredCall().id())
                    .put("name", result.deferredCall().name())
                    .set("input", result.deferredCall().input());
        }
        json.put("stop_reason", result.stopReason() == null ? null : Names.of(result.stopReason()))
                .put("terminal_reason", Names.of(result.reason()))
                .put("api_error_status", result.apiStatus())
                .put("total_cost_usd", dollars(result.bill().usd().orElse(null)))
                .set("usage", usage(result.usage()));
        ObjectNode byModel = json.putObject("modelUsage");
        result.bill().charges().forEach(charge -> byModel.set(charge.model(), modelUsage(charge)));
        return json.set("diagnostics", Json.strings(result.diagnostics()))
                .set(
                        "permission_denials",
                        Json.array(
                                result.denials(),
                                denial -> Json.object()
                                        .put("tool_name", denial.call().name())
                                        .put("tool_use_id", denial.call().id())
                                        .set("tool_input", denial.call().input())));
    }

    public static ObjectNode system(String subtype) {
        return type("system").put("subtype", subtype);
    }

    private static @Nullable ObjectNode notice(Event event) {
        return switch (event) {
            case Event.Init init -> init(init);
            case Event.ToolSummary summary ->
                type("tool_use_summary")
                        .put("summary", summary.summary())
                        .set("preceding_tool_use_ids", Json.strings(summary.callIds()));
            case Event.Status(Event.Activity activity)
            when activity == Event.Activity.REQUESTING || activity == Event.Activity.COMPACTING ->
                system("status").put("status", Names.of(activity));
            case Event.ModeChanged(PermissionMode mode) ->
                system("status").putNull("status").put("permissionMode", mode.id());
            case Event.Tombstone tombstone -> system("tombstone").put("reason", tombstone.reason());
            case Event.Retry retry ->
                system("api_retry")
                        .put("attempt", retry.attempt())
                        .put("max_retries", retry.maxRetries())
                        .put("retry_delay_ms", retry.delay().toMillis())
                        .put("error_status", retry.status())
                        .put(
                                "error",
                                retry.kind() == ModelException.Kind.CONNECTION ? "unknown" : Names.of(retry.kind()))
                        .put("message", retry.message());
            case Event.Warning warning ->
                system("warning").put("topic", warning.topic()).put("message", warning.message());
            case Event.Compacted shed ->
                system(shed.boundary() ? "compact_boundary" : "context_shed")
                        .set(
                                "compact_metadata",
                                Json.object()
                                        .put("trigger", shed.manual() ? "manual" : "auto")
                                        .put("layer", shed.layer())
                                        .put("pre_tokens", shed.tokensBefore())
                                        .put("post_tokens", shed.tokensAfter()));
            case Event.CommandOutput output -> system("local_command_output").put("content", output.text());
            case Event.TaskStarted task ->
                system("task_started")
                        .put("task_id", task.taskId())
                        .put("tool_use_id", task.callId())
                        .put("description", task.description())
                        .put("task_type", task.kind() == Event.TaskKind.SUBAGENT ? "local_agent" : "local_bash");
            case Event.TaskEnded task ->
                system("task_notification")
                        .put("task_id", task.taskId())
                        .put("tool_use_id", task.callId())
                        .put("status", task.status())
                        .put(
                                "output_file",
                                task.output() == null ? "" : task.output().toString())
                        .put("summary", task.summary());
            default -> null;
        };
    }

    private static ObjectNode init(Event.Init init) {
        ObjectNode json = system("init")
                .put("cwd", init.folder().toString())
                .put("model", init.model())
                .put("permissionMode", init.permissionMode().id())
                .put("output_style", "default")
                .put("claude_code_version", PROTOCOL_VERSION)
                .put("gyre_version", Gyre.version())
                .set("tools", Json.strings(init.tools()))
                .set("slash_commands", Json.strings(init.commands()));
        List.of("mcp_servers", "skills", "plugins", "agents").forEach(json::putArray);
        return json.setAll(init.details());
    }

    /** Hosts expect one message for each block. The last has the id by which the reply can be resumed at. */
    private static List<ObjectNode> assistant(Event.Assistant reply, @Nullable String parentCallId) {
        List<Block> blocks = reply.message().content();
        List<ObjectNode> messages = new ArrayList<>(blocks.size());
        for (Block block : blocks) {
            boolean last = messages.size() == blocks.size() - 1;
            ObjectNode message = Json.object()
                    .put("id", reply.replyId())
                    .put("type", "message")
                    .put("role", "assistant")
                    .put("model", reply.model())
                    .put("stop_reason", last ? Names.of(reply.stopReason()) : null)
                    .putNull("stop_sequence")
                    .set("content", BlockJson.write(List.of(block)))
                    .set("usage", usage(reply.usage()));
            ObjectNode json =
                    type("assistant").put("parent_tool_use_id", parentCallId).set("message", message);
            messages.add(last ? json.put("uuid", reply.message().id()) : json);
        }
        return messages;
    }

    private static ObjectNode user(Message message, @Nullable String parentCallId) {
        return type("user")
                .put("uuid", message.id())
                .put("parent_tool_use_id", parentCallId)
                .set("message", Json.object().put("role", "user").set("content", BlockJson.write(message.content())));
    }

    private static ObjectNode usage(Usage usage) {
        ObjectNode json = Json.object()
                .put("input_tokens", usage.input())
                .put("output_tokens", usage.output())
                .put("cache_read_input_tokens", usage.cacheRead())
                .put("cache_creation_input_tokens", usage.cacheWrite());
        json.putObject("cache_creation")
                .put("ephemeral_5m_input_tokens", usage.cacheWrite5m())
                .put("ephemeral_1h_input_tokens", usage.cacheWrite1h());
        return json;
    }

    private ObjectNode modelUsage(Charge charge) {
        Usage usage = charge.usage();
        ObjectNode json = Json.object()
                .put("inputTokens", usage.input())
                .put("outputTokens", usage.output())
                .put("cacheReadInputTokens", usage.cacheRead())
                .put("cacheCreationInputTokens", usage.cacheWrite())
                .put("webSearchRequests", usage.webSearches())
                .put("costUSD", dollars(charge.usd()));
        models.apply(charge.model())
                .ifPresent(
                        model -> json.put("contextWindow", model.window()).put("maxOutputTokens", model.maxOutput()));
        return json;
    }

    private static @Nullable BigDecimal dollars(@Nullable BigDecimal usd) {
        return usd == null ? null : new BigDecimal(usd.stripTrailingZeros().toPlainString());
    }

    private static ObjectNode type(String type) {
        return Json.object().put("type", type);
    }
}
