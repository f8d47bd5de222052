package dev.gyre.cli.host;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.gyre.EngineBuilder;
import dev.gyre.QueryEngine;
import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.flag.Flags;
import dev.gyre.cli.flag.McpFlags;
import dev.gyre.cli.io.Invocation;
import dev.gyre.error.GyreException;
import dev.gyre.hook.Hook;
import dev.gyre.hook.HookEvent;
import dev.gyre.hook.HookInput;
import dev.gyre.hook.HookOutput;
import dev.gyre.internal.agent.AgentDefinitions;
import dev.gyre.internal.support.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns an {@code initialize} request into options of the engine. */
final class HostOptions {
    /** Marks where a host's prompt stops being the same for all conversations. Gyre caches it all. */
    private static final String CACHE_BOUNDARY = "__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__";

    private final EngineBuilder builder;
    private final Flags flags;
    private final Invocation invocation;
    private final HostLink link;

    HostOptions(EngineBuilder builder, Flags flags, Invocation invocation, HostLink link) {
        this.builder = builder;
        this.flags = flags;
        this.invocation = invocation;
        this.link = link;
    }

    QueryEngine open(JsonNode initialize) {
        QueryEngine engine = applying(initialize).open();
        new HostMcp(link).addServers(engine, initialize);
        return engine;
    }

    private EngineBuilder applying(JsonNode initialize) {
        for (String unsupported : List.of("plugins", "toolAliases")) {
            if (!initialize.path(unsupported).isEmpty()) {
                throw new GyreException("Gyre does not support the option '" + unsupported + "'.");
            }
        }
        if (flags.text(Flag.PERMISSION_PROMPT_TOOL).isPresent()
                && !flags.text(Flag.PERMISSION_PROMPTS).equals(Optional.of("none"))) {
            builder.permissionCallback(new HostPermissions(link));
        }
        JsonNode prompt = initialize.path("systemPrompt");
        if (prompt.isArray()) {
            builder.systemPrompt(prompt.valueStream()
                    .map(JsonNode::asString)
                    .filter(part -> !part.equals(CACHE_BOUNDARY))
                    .collect(joining("\n\n")));
        } else if (prompt.isString()) {
            builder.systemPrompt(prompt.stringValue());
        }
        Optional.ofNullable(Json.text(initialize, "appendSystemPrompt")).ifPresent(builder::appendSystemPrompt);
        if (initialize.get("jsonSchema") instanceof ObjectNode schema) {
            builder.outputSchema(schema);
        }
        AgentDefinitions.fromJson(initialize.path("agents")).forEach(builder::agents);
        initialize.path("hooks").forEachEntry(this::addHooks);
        if (initialize.path("skills").isArray()) {
            builder.skills(
                    Json.list(initialize.path("skills"), JsonNode::asString).toArray(String[]::new));
        }
        return builder.extension(McpFlags.builder(flags, invocation)
                .elicitation(new HostMcp(link)::elicit)
                .build());
    }

    private void addHooks(String eventName, JsonNode groups) {
        Optional<HookEvent> event = HookEvent.of(eventName);
        if (event.isEmpty()) {
            invocation.warn("Gyre never fires the hook event " + eventName + ".");
            return;
        }
        for (JsonNode group : groups) {
            Duration timeout = group.path("timeout").isNumber()
                    ? Duration.ofMillis(Math.round(group.path("timeout").doubleValue() * 1000))
                    : null;
            for (JsonNode id : group.path("hookCallbackIds")) {
                builder.hooks(new Hook(
                        event.get(),
                        requireNonNullElse(Json.text(group, "matcher"), ""),
                        timeout,
                        input -> callBack(id.asString(), input)));
            }
        }
    }

    private HookOutput callBack(String callbackId, HookInput input) throws InterruptedException {
        ObjectNode request = Json.object().put("callback_id", callbackId).set("input", input.json());
        if (!input.toolUseId().isEmpty()) {
            request.put("tool_use_id", input.toolUseId());
        }
        return link.ask("hook_callback", request) instanceof ObjectNode output
                ? new HookOutput(output)
                : HookOutput.none();
    }
}
