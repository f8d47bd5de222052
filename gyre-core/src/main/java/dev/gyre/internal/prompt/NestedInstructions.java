package dev.gyre.internal.prompt;

import dev.gyre.event.Event;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.support.StateKeys;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelInfo;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import dev.gyre.tool.Access;
import dev.gyre.tool.ToolOutput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Appends instructions to the result of the first call that works where they apply: the files in subfolders of the
 * project, and the rules that name paths.
 *
 * <p>That a file was shown is stored with that result, so it holds through resume and rewind. Compaction drops the
 * results, so afterwards each file is shown once more.
 */
public final class NestedInstructions implements Extension {

    /** What the system prompt already has, and the rules that it held back. */
    private record AtStart(Set<Path> files, List<Instructions.PathRule> rules) {}

    private final ExtensionContext context;
    private final ProjectContext.Options options;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    /** Keeps the parallel calls of one reply from showing a file twice before any of their results is stored. */
    private final Set<String> claimed = ConcurrentHashMap.newKeySet();

    private volatile @Nullable AtStart atStart;

    public NestedInstructions(ExtensionContext context, ProjectContext.Options options) {
        this.context = context;
        this.options = options;
    }

    @Override
    public Reply aroundRequest(ModelInfo model, ModelRequest request, Attempt attempt) throws ModelException {
        claimed.clear();
        return attempt.send();
    }

    @Override
    public ToolOutput aroundCall(Call call, Supplier<ToolOutput> work) {
        ToolOutput output = work.get();
        if (output.isError() || !options.instructions()) {
            return output;
        }
        return switch (call.access()) {
            case Access.Read read -> withInstructions(output, read.path(), call);
            case Access.Write write -> withInstructions(output, write.path(), call);
            default -> output;
        };
    }

    private ToolOutput withInstructions(ToolOutput output, Path path, Call call) {
        List<Section> unseen = new ArrayList<>();
        ToolOutput marked = output;
        for (Section section : applyingTo(RealPaths.orItself(path))) {
            JsonNode now = JsonNodeFactory.instance.numberNode(boundaries());
            String key = "instructions.shown:"
                    + (call.agent() == null ? "" : call.agent().id()) + ":" + section.file();
            if (!call.context().recall(key).equals(Optional.of(now)) && claimed.add(key)) {
                unseen.add(section);
                marked = marked.withState(key, now);
            }
        }
        return unseen.isEmpty()
                ? output
                : marked.withNote("Gyre: these instruction files apply to this path.\n" + Section.render(unseen));
    }

    private List<Section> applyingTo(Path path) {
        Path project = context.workspace().folder();
        Instructions found = new Instructions(context.workspace(), options);
        List<Section> sections = new ArrayList<>();
        for (Path folder = path;
                folder != null && folder.startsWith(project) && !folder.equals(project);
                folder = folder.getParent()) {
            if (Files.isDirectory(folder)) {
                sections.addAll(0, found.in(folder));
            }
        }
        AtStart start = atStart();
        Stream.concat(start.rules().stream(), found.pathRules().stream())
                .filter(rule -> rule.covers(path))
                .forEach(rule -> sections.addAll(rule.sections()));
        found.warnings().stream()
                .filter(warned::add)
                .forEach(warning -> context.emit(new Event.Warning("instructions", warning)));
        sections.removeIf(section -> start.files().contains(section.file()));
        return Section.distinct(sections);
    }

    /** Two threads may both search at first, which is harmless. */
    private AtStart atStart() {
        AtStart known = atStart;
        if (known == null) {
            Instructions found = new Instructions(context.workspace(), options);
            known = new AtStart(
                    found.atStart().stream().map(Section::file).collect(Collectors.toSet()), found.pathRules());
            atStart = known;
        }
        return known;
    }

    private int boundaries() {
        return context.recall(StateKeys.BOUNDARIES).map(JsonNode::asInt).orElse(0);
    }
}
