package dev.gyre.internal.skill;

import dev.gyre.extension.Advice;
import dev.gyre.extension.Call;
import dev.gyre.extension.Command;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.support.Json;
import dev.gyre.message.Block;
import dev.gyre.message.Message;
import dev.gyre.permission.SettingSource;
import dev.gyre.tool.Access;
import dev.gyre.tool.FileState;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolOutput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Offers Markdown commands and skills: to the user as slash commands, and to the model through the Skill tool. The
 * folders are read afresh for each turn. Thread-safe.
 */
public final class Skills implements Extension {
    private static final String LISTED = "skills.listed";

    private final ExtensionContext context;
    private final @Nullable Set<String> enabled;
    private final SkillFiles files;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<Path> visitedInTurn = ConcurrentHashMap.newKeySet();
    private final Set<Path> foldersInUse = ConcurrentHashMap.newKeySet();
    private final Map<String, Skill> foundInTurn = new TreeMap<>();
    private @Nullable Map<String, Skill> standing;
    private @Nullable List<Tool> tools;

    /**
     * Reads nothing yet.
     *
     * @param enabled the skills that the model is offered, or null for all
     */
    public Skills(ExtensionContext context, @Nullable Set<String> enabled) {
        this.context = context;
        this.enabled = enabled;
        this.files = new SkillFiles(context);
    }

    @Override
    public List<Tool> tools() {
        lock.lock();
        try {
            if (tools == null) {
                List<Skill> offered = offered(standing().values());
                offered.addAll(offered(foundInTurn.values()));
                tools = offered.isEmpty() ? List.of() : List.of(new SkillTool(offered, this::use));
            }
            return tools;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public List<Command> commands() {
        List<Command> commands = new ArrayList<>();
        for (Skill skill : standing().values()) {
            if (skill.forUser()) {
                commands.add(new Command(
                        skill.name(),
                        skill.description(),
                        skill.content().text("argument-hint").orElse(""),
                        !skill.asksForPowers(),
                        arguments -> new Command.Expansion(
                                List.of(Block.text(use(skill, arguments, context::callUnasked))),
                                skill.model().orElse(null),
                                List.of(),
                                List.of())));
            }
        }
        return commands;
    }

    @Override
    public void describe(ObjectNode details) {
        ArrayNode names = details.putArray("skills");
        for (Skill skill : standing().values()) {
            if (!skill.isCommand() && isEnabled(skill)) {
                names.add(skill.name());
            }
        }
    }

    /** The tool's description never changes once it is sent, so skills that came later are told in a note. */
    @Override
    public void promptStored(Message prompt) {
        List<Skill> offered = offered(standing().values());
        if (offered.isEmpty()) {
            return;
        }
        Optional<JsonNode> listed = context.recall(LISTED);
        Set<String> known = new TreeSet<>(Json.list(listed.orElseGet(Json::array), JsonNode::asString));
        List<Skill> added =
                offered.stream().filter(skill -> !known.contains(skill.name())).toList();
        if (known.addAll(added.stream().map(Skill::name).toList())) {
            context.remember(LISTED, Json.strings(known));
            listed.ifPresent(before -> context.tell("These skills are new:\n" + SkillTool.listing(added)));
        }
    }

    /** A trusted skill that is in use may point to its own files, wherever they are. */
    @Override
    public Advice beforeCall(Call call) {
        if (!foldersInUse.isEmpty()
                && call.access() instanceof Access.Read read
                && foldersInUse.stream().anyMatch(RealPaths.of(read.path())::startsWith)) {
            return Advice.of(Advice.Ruling.ALLOW, "It is a file of a skill that is in use.");
        }
        return Advice.NONE;
    }

    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        ToolOutput output = work.get();
        if (call.agent() == null && context.settingSources().contains(SettingSource.PROJECT)) {
            for (FileState file : output.files()) {
                discoverAbove(file.path());
            }
        }
        return output;
    }

    @Override
    public void turnEnding() {
        lock.lock();
        try {
            standing = null;
            tools = null;
            foundInTurn.clear();
            visitedInTurn.clear();
        } finally {
            lock.unlock();
        }
    }

    private String use(Skill skill, String arguments, SkillUse.ToolCaller caller) {
        String text = new SkillUse(context, skill, caller).expand(arguments);
        if (skill.trusted() && !skill.isCommand()) {
            foldersInUse.add(skill.folder());
        }
        return text;
    }

    /** Looks for skills in the subfolders that hold a file, nearest first, once a turn for each. */
    private void discoverAbove(Path file) {
        Path project = context.workspace().folder();
        if (!file.startsWith(project)
                || file.toString().indexOf("/node_modules/", project.toString().length()) >= 0) {
            return;
        }
        for (Path folder = file.getParent();
                folder != null && !folder.equals(project) && visitedInTurn.add(folder);
                folder = folder.getParent()) {
            Map<String, Skill> found = files.readNested(folder);
            if (!found.isEmpty()) {
                addForTurn(found);
            }
        }
    }

    private void addForTurn(Map<String, Skill> found) {
        lock.lock();
        try {
            found.keySet().removeAll(standing().keySet());
            found.keySet().removeAll(foundInTurn.keySet());
            foundInTurn.putAll(found);
            tools = null;
        } finally {
            lock.unlock();
        }
        List<Skill> offered = offered(found.values());
        if (!offered.isEmpty()) {
            context.tell("This folder has skills of its own, which you can load in this turn:\n"
                    + SkillTool.listing(offered));
        }
    }

    private Map<String, Skill> standing() {
        lock.lock();
        try {
            if (standing == null) {
                standing = files.readAll();
            }
            return standing;
        } finally {
            lock.unlock();
        }
    }

    private List<Skill> offered(Collection<Skill> skills) {
        List<Skill> offered = new ArrayList<>();
        for (Skill skill : skills) {
            if (skill.forModel() && isEnabled(skill)) {
                offered.add(skill);
            }
        }
        return offered;
    }

    private boolean isEnabled(Skill skill) {
        return enabled == null || enabled.contains(skill.name());
    }
}
