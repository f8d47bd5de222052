package dev.gyre.internal.agent;

import dev.gyre.agent.AgentDefinition;
import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.markdown.FrontMatter;
import dev.gyre.internal.settings.RuleText;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.permission.PermissionMode;
import dev.gyre.permission.SettingSource;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads definitions from Markdown files and from JSON, which have the same fields. */
public final class AgentDefinitions {
    public static final String GENERAL = "general-purpose";

    private static final int MAX_FILES = 1000;
    private static final int MAX_FOLDER_DEPTH = 8;
    private static final int MAX_FILE_BYTES = 1024 * 1024;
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
        Workspace workspace = context.workspace();
        if (context.settingSources().contains(SettingSource.USER)) {
            for (Path root : List.of(workspace.claudeHome(), workspace.gyreHome())) {
                readFolder(root.resolve("agents"), true, context, agent -> byName.put(agent.name(), agent));
            }
        }
        if (context.settingSources().contains(SettingSource.PROJECT)) {
            for (String root : List.of(".claude", ".gyre")) {
                readFolder(
                        workspace.folder().resolve(root).resolve("agents"),
                        false,
                        context,
                        agent -> byName.put(agent.name(), agent));
            }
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

    private static void readFolder(
            Path folder, boolean usersOwn, ExtensionContext context, Consumer<AgentDefinition> found) {
        if (!Files.isDirectory(folder)) {
            return;
        }
        boolean trusted = usersOwn || context.projectTrusted();
        try (Stream<Path> files = Files.walk(folder, MAX_FOLDER_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.filter(path ->
                            path.toString().toLowerCase(Locale.ROOT).endsWith(".md") && Files.isRegularFile(path))
                    .limit(MAX_FILES)
                    .sorted()
                    .toList()) {
                try {
                    AgentDefinition agent = readFile(file, trusted, context.workspace());
                    found.accept(trusted ? agent : agent.withModel(null));
                } catch (IOException | GyreException | IllegalArgumentException e) {
                    context.emit(new Event.Warning("agents", file + " was skipped. " + e.getMessage()));
                }
            }
        } catch (IOException | UncheckedIOException e) {
            context.emit(new Event.Warning("agents", "Cannot list " + folder + ". " + Texts.describe(e)));
        }
    }

    private static AgentDefinition readFile(Path file, boolean trusted, Workspace workspace) throws IOException {
        if (!trusted && !file.toRealPath().startsWith(workspace.folder())) {
            throw new GyreException("It links out of a project that is not trusted.");
        } else if (Files.size(file) > MAX_FILE_BYTES) {
            throw new GyreException("It is larger than 1 MB.");
        }
        FrontMatter markdown = FrontMatter.parse(Texts.ofFile(Files.readAllBytes(file)));
        return definition(markdown.text("name").orElse(""), markdown);
    }

    private static AgentDefinition definition(String name, FrontMatter fields) {
        // These may be what keeps the agent safe, so it does not run without them.
        for (String unsupported : List.of("hooks", "isolation")) {
            if (fields.fields().hasNonNull(unsupported)) {
                throw new GyreException("Gyre does not support the field '" + unsupported + "' of an agent.");
            }
        }
        List<String> deny = fields.list("disallowedTools");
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
                fields.text("maxTurns").map(Integer::valueOf).orElse(AgentDefinition.DEFAULT_MAX_TURNS),
                fields.flag("background", false));
    }
}
