package dev.gyre.cli.acp;

import dev.gyre.QueryEngine;
import dev.gyre.internal.support.Json;
import dev.gyre.model.ModelInfo;
import dev.gyre.permission.PermissionMode;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What the editor offers beside the prompt: the permission mode, the model and the slash commands. Thread-safe. */
final class Controls {
    static final String MODE = "mode";
    private static final String MODEL = "model";

    private final QueryEngine engine;
    private final SessionLink link;
    private final List<PermissionMode> modes;
    private final AtomicReference<JsonNode> announcedCommands = new AtomicReference<>();

    /** No click turns the questions off, unless the session began without them. */
    Controls(QueryEngine engine, SessionLink link) {
        this.engine = engine;
        this.link = link;
        this.modes = Stream.of(PermissionMode.values())
                .filter(mode -> mode != PermissionMode.BYPASS_PERMISSIONS || mode == engine.permissionMode())
                .toList();
    }

    /** Returns the options, and the modes once more for editors that know no options. */
    ObjectNode state() {
        return options()
                .set(
                        "modes",
                        Json.object()
                                .put("currentModeId", engine.permissionMode().id())
                                .set(
                                        "availableModes",
                                        Json.array(modes, mode -> named(mode).put("id", mode.id()))));
    }

    ObjectNode options() {
        ObjectNode options = Json.object();
        options.putArray("configOptions")
                .add(select(
                        MODE,
                        "Mode",
                        engine.permissionMode().id(),
                        Json.array(modes, mode -> named(mode).put("value", mode.id()))))
                .add(select(
                        MODEL,
                        "Model",
                        engine.model().name(),
                        Json.array(
                                models(),
                                name -> Json.object().put("value", name).put("name", name))));
        return options;
    }

    void set(String option, String value) {
        switch (option) {
            case MODE ->
                engine.setPermissionMode(modes.stream()
                        .filter(mode -> mode.id().equals(value))
                        .findFirst()
                        .orElseThrow(
                                () -> RpcException.invalid("This session does not offer the mode " + value + ".")));
            case MODEL -> engine.setModel(value);
            default -> throw RpcException.invalid("There is no option " + option + ". Use mode or model.");
        }
    }

    /** Reports the mode as it is now: the event of a change may be older than the editor's last choice. */
    void announceMode() {
        link.update(
                "current_mode_update",
                Json.object().put("currentModeId", engine.permissionMode().id()));
        link.update("config_option_update", options());
    }

    /** Sends the commands if they have changed, as they do when an MCP server has connected. */
    void announceCommands() {
        ArrayNode commands = Json.array(engine.commands(), command -> {
            ObjectNode entry = Json.object().put("name", command.name()).put("description", command.description());
            return command.argumentHint().isEmpty()
                    ? entry
                    : entry.set("input", Json.object().put("hint", command.argumentHint()));
        });
        if (!commands.equals(announcedCommands.getAndSet(commands))) {
            link.update("available_commands_update", Json.object().set("availableCommands", commands));
        }
    }

    /** Offers the models that the key in use can reach. */
    private List<String> models() {
        ModelInfo current = engine.model();
        return Stream.concat(engine.models().stream(), Stream.of(current))
                .map(ModelInfo::name)
                .filter(name -> providerOf(name).equals(providerOf(current.name())))
                .distinct()
                .toList();
    }

    private static String providerOf(String model) {
        return model.substring(0, model.indexOf('/') + 1);
    }

    private static ObjectNode select(String id, String name, String current, ArrayNode choices) {
        return Json.object()
                .put("id", id)
                .put("category", id)
                .put("name", name)
                .put("type", "select")
                .put("currentValue", current)
                .set("options", choices);
    }

    private static ObjectNode named(PermissionMode mode) {
        return Json.object()
                .put(
                        "name",
                        switch (mode) {
                            case DEFAULT -> "Ask before changes";
                            case ACCEPT_EDITS -> "Accept edits";
                            case PLAN -> "Plan first";
                            case DONT_ASK -> "Deny what no rule allows";
                            case BYPASS_PERMISSIONS -> "Allow what no rule denies";
                        });
    }
}
