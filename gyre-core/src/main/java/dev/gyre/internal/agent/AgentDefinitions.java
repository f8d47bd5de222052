package dev.gyre.internal.agent;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.markdown.DefinitionFolder;
import dev.gyre.internal.markdown.FrontMatter;
import dev.gyre.internal.markdown.MarkdownFiles;
import dev.gyre.internal.settings.RuleText;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.permission.PermissionMode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads definitions from Markdown files and from JSON, which have the same fields. */
public final class AgentDefinitions {
    public static final String GENERAL = "general-purpose";

    private static final int MAX_FOLDER_DEPTH = 8;

    private static final String REPORT =
            " Another agent gave you the task and sees only your last message, so end with a short, complete report: findings, paths, and what is left undone.";
    private static final List<AgentDefinition> BUILT_IN = List.of(
            AgentDefinition.of(
                    GENERAL,
                    "any task of several steps",
                    "You are a software engineer. Carry out the task with your tools, and check your work." + REPORT),
            AgentDefinition.of(
                            "Explore",
                            "searches the code and changes nothing",
                            "You find things in a codebase, and change nothing. Search widely, in parallel, and read only what matters."
                                    + REPORT)
                    .withTools("Read", "Glob", "Grep"));

    private AgentDefinitions() {}

    /** Returns the built-in definitions and those in files, by name. A project's beat the user's. */
    public static Map<String, AgentDefinition> load(ExtensionContext context) {
        Map<String, AgentDefinition> byName = new LinkedHashMap<>();
        BUILT_IN.forEach(agent -> byName.put(agent.name(), agent));
        List<DefinitionFolder> folders = new ArrayList<>(DefinitionFolder.ofUser(context, "agents"));
        folders.addAll(DefinitionFolder.ofProject(context, "agents"));
        for (DefinitionFolder folder : folders) {
            readFolder(folder, context, agent -> byName.put(agent.name(), agent));
        }
        return byName;
    }

    /** Reads an object that maps each name to its fields, as {@code --agents} and SDK hosts give it. */
    public static List<AgentDefinition> fromJson(JsonNode agents) {
        List<AgentDefinition> definitions = new ArrayList<>();
        agents.forEachEntry((name, fields) -> {
            try {
                definitions.add(definition(
                        name,
                        new FrontMatter(
                                fields instanceof ObjectNode object ? object : Json.object(),
                                fields.path("prompt").asString(""))));
            } catch (GyreException | IllegalArgumentException e) {
                throw new GyreException("The agent '" + name + "' cannot be used. " + e.getMessage(), e);
            }
        });
        return definitions;
    }

    private static void readFolder(DefinitionFolder folder, ExtensionContext context, Consumer<AgentDefinition> found) {
        Consumer<String> warnings = warning -> context.emit(new Event.Warning("agents", warning));
        for (Path file : MarkdownFiles.below(folder.path(), MAX_FOLDER_DEPTH, warnings)) {
            try {
                FrontMatter content = MarkdownFiles.read(
                        file, folder.trusted(), context.workspace().folder());
                AgentDefinition agent = definition(content.text("name").orElse(""), content);
                found.accept(folder.trusted() ? agent : agent.withModel(null));
            } catch (IOException | GyreException e) {
                warnings.accept(file + " was skipped. " + Texts.describe(e));
            } catch (IllegalArgumentException e) {
                warnings.accept(file + " was skipped. " + e.getMessage());
            }
        }
    }

    private static int maxTurns(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new GyreException("maxTurns must be a whole number, not " + text, e);
        }
    }

    private static AgentDefinition definition(String name, FrontMatter fields) {
        // These may be what keeps the agent safe, so it does not run without them.
        for (String unsupported : List.of("hooks", "isolation")) {
            if (fields.fields().hasNonNull(unsupported)) {
                throw new GyreException("Gyre does not support the field '" + unsupported + "' of an agent.");
            }
        }
        List<String> deny = fields.words("disallowedTools");
        deny.forEach(RuleText::parse);
        return new AgentDefinition(
                name,
                fields.text("description").orElse(""),
                fields.body(),
                fields.fields().hasNonNull("tools") ? fields.words("tools") : null,
                deny,
                fields.text("model")
                        .filter(model -> !model.equalsIgnoreCase("inherit"))
                        .orElse(null),
                fields.text("permissionMode").map(PermissionMode::of).orElse(null),
                fields.text("maxTurns").map(AgentDefinitions::maxTurns).orElse(AgentDefinition.DEFAULT_MAX_TURNS),
                fields.flag("background", false));
    }
}
