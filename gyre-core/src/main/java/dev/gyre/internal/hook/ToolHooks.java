package dev.gyre.internal.hook;

import dev.gyre.extension.Advice;
import dev.gyre.extension.Call;
import dev.gyre.extension.Subagent;
import dev.gyre.hook.HookEvent;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.tool.Access;
import dev.gyre.tool.ToolOutput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The four events around a tool call. */
final class ToolHooks {
    private final Dispatcher dispatcher;
    private final Hooks.RuleTest rules;

    ToolHooks(Dispatcher dispatcher, Hooks.RuleTest rules) {
        this.dispatcher = dispatcher;
        this.rules = rules;
    }

    Advice before(Call call) {
        List<Handler> matching = matching(HookEvent.PRE_TOOL_USE, call.toolCall(), call.access());
        if (matching.isEmpty()) {
            return Advice.NONE;
        }
        List<Answer> answers = dispatcher.fire(matching, input(HookEvent.PRE_TOOL_USE, call.toolCall(), call.agent()));
        return answers.stream().map(this::advice).reduce(Advice.NONE, Advice::and);
    }

    /** Returns the first refusal, or else the first consent. */
    Optional<Decision> answer(PermissionRequest request) {
        List<Handler> matching = matching(HookEvent.PERMISSION_REQUEST, request.call(), request.access());
        if (matching.isEmpty()) {
            return Optional.empty();
        }
        ObjectNode input = input(HookEvent.PERMISSION_REQUEST, request.call(), null);
        input.set("permission_suggestions", Json.array(request.suggestions(), PermissionJson::toJson));
        if (request.agentId() != null) {
            input.put("agent_id", request.agentId());
        }
        return dispatcher.fire(matching, input).stream()
                .flatMap(answer -> decision(answer).stream())
                .min(Comparator.comparing(decision -> decision instanceof Decision.Allow));
    }

    ToolOutput after(Call call, ToolOutput output) {
        HookEvent event = output.isError() ? HookEvent.POST_TOOL_USE_FAILURE : HookEvent.POST_TOOL_USE;
        List<Handler> matching = matching(event, call.toolCall(), call.access());
        if (matching.isEmpty()) {
            return output;
        }
        boolean interrupted = Thread.currentThread().isInterrupted();
        ObjectNode input = input(event, call.toolCall(), call.agent());
        if (output.isError()) {
            input.put("error", output.text()).put("is_interrupt", interrupted);
        } else {
            input.set("tool_response", response(call, output));
        }
        if (interrupted) {
            matching.forEach(handler -> dispatcher.detach(handler, input));
            return output;
        }
        List<Answer> answers = dispatcher.fire(matching, input);
        ToolOutput result = output;
        for (Answer answer : answers) {
            JsonNode replacement = answer.specific("updatedToolOutput");
            if (!replacement.isMissingNode() && !replacement.isNull()) {
                result = result.withContent(List.of(Block.text(textOf(replacement))));
            }
        }
        result = dispatcher.objections(answers).map(result::withNote).orElse(result);
        return dispatcher.context(answers).map(result::withNote).orElse(result);
    }

    private Advice advice(Answer answer) {
        if (answer.failsShut()) {
            return broken(answer.describeFailure());
        }
        Optional<String> stop = answer.stopReason();
        if (stop.isPresent()) {
            return Advice.of(Advice.Ruling.DENY, stop.get());
        }
        String decision = answer.blockReason().isPresent()
                ? "deny"
                : answer.specific("permissionDecision").asString(answer.text("decision"));
        Advice.Ruling ruling = switch (decision.toLowerCase(Locale.ROOT)) {
            case "" -> Advice.Ruling.NONE;
            case "allow", "approve" -> Advice.Ruling.ALLOW;
            case "ask" -> Advice.Ruling.ASK;
            case "defer" -> Advice.Ruling.DEFER;
            case "deny", "block" -> Advice.Ruling.DENY;
            default -> Advice.Ruling.FAIL;
        };
        if (ruling == Advice.Ruling.FAIL) {
            return broken("The " + answer.handler().name() + " gave the unknown decision '" + decision + "'");
        }
        return new Advice(
                ruling,
                dispatcher.limited("PreToolUse hook: " + answer.reason()),
                answer.specific("updatedInput") instanceof ObjectNode input ? input : null,
                dispatcher.limited(answer.context()));
    }

    private static Advice broken(String failure) {
        return Advice.of(
                Advice.Ruling.FAIL,
                "The call did not run, because a hook that guards it is broken. " + failure
                        + "\nThe user can repair the hook, raise its `timeout` (in seconds) or remove it.");
    }

    private Optional<Decision> decision(Answer answer) {
        Optional<String> refusal = answer.blockReason().or(answer::stopReason);
        if (refusal.isPresent()) {
            return Optional.of(Decision.deny(dispatcher.limited(refusal.get())));
        }
        if (answer.specific("decision").isObject()) {
            return Optional.of(PermissionJson.decision(answer.specific("decision")));
        }
        if (!answer.text("decision").equalsIgnoreCase("approve")) {
            return Optional.empty();
        }
        return Optional.of(
                answer.specific("updatedInput") instanceof ObjectNode input
                        ? Decision.allow().withInput(input)
                        : Decision.allow());
    }

    private List<Handler> matching(HookEvent event, Block.ToolCall call, Access access) {
        List<Handler> matching = new ArrayList<>();
        for (Handler handler : dispatcher.matching(event, call.name())) {
            if (handler.condition().isEmpty()
                    || rules.matches(handler.condition(), call.name(), call.input(), access)) {
                matching.add(handler);
            }
        }
        return matching;
    }

    private ObjectNode input(HookEvent event, Block.ToolCall call, @Nullable Subagent agent) {
        return dispatcher
                .input(event, agent)
                .put("tool_name", call.name())
                .put("tool_use_id", call.id())
                .set("tool_input", call.input());
    }

    /** Returns the tool's details with the text that the model gets, which hooks for Bash expect as {@code stdout}. */
    private static ObjectNode response(Call call, ToolOutput output) {
        ObjectNode response = output.details() instanceof ObjectNode details ? details.deepCopy() : Json.object();
        return call.access() instanceof Access.Command
                ? response.put("stdout", output.text()).put("stderr", "")
                : response.put("text", output.text());
    }

    /** Takes plain text, or a changed {@link #response}. */
    private static String textOf(JsonNode replacement) {
        if (replacement.has("stdout")) {
            return (replacement.path("stdout").asString("") + "\n"
                            + replacement.path("stderr").asString(""))
                    .strip();
        }
        JsonNode text = replacement.has("text") ? replacement.path("text") : replacement;
        return text.isString() ? text.stringValue() : Json.write(text);
    }
}
