package dev.gyre.internal.tool.search;

import static java.util.stream.Collectors.joining;

import dev.gyre.internal.file.Glob;
import dev.gyre.internal.file.TreeWalk;
import dev.gyre.internal.tool.BuiltInTool;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists the files whose paths match a pattern, newest first, whether git ignores them or not. */
final class GlobTool extends BuiltInTool {
    private static final int MAX_FILES = 100;
    private static final Pattern LITERAL_FOLDERS = Pattern.compile("[^*?\\[{\\\\]*/");
    private static final ToolSpec SPEC =
            ToolSpec.of("Glob", "Finds files by a pattern such as src/**/*.{ts,tsx}. Gives the 100 newest.", """
            {"type":"object","properties":{"pattern":{"type":"string"},
            "path":{"type":"string","description":"Folder, default the project"}},"required":["pattern"]}""");

    private record Found(Path path, FileTime modified) {}

    private final Duration timeLimit;

    GlobTool(Duration timeLimit) {
        super(SPEC);
        this.timeLimit = timeLimit;
    }

    @Override
    protected Action prepare(Input input, ToolContext context) {
        String pattern = input.text("pattern");
        if (pattern.isBlank()) {
            throw Input.invalid("pattern", "must not be empty");
        }
        // The folders that a pattern starts with may lead anywhere, so they are part of what is judged.
        Matcher start = LITERAL_FOLDERS.matcher(pattern);
        String folders = start.lookingAt() ? start.group() : "";
        Path root = folders.startsWith("~/")
                ? context.workspace().resolve(folders)
                : Search.root(input, context.workspace()).resolve(folders);
        String rest = pattern.substring(folders.length());
        List<Glob> globs = Glob.expandBraces(rest.isEmpty() ? "*" : rest).stream()
                .map(Glob::of)
                .toList();
        return new Action(new Access.Read(root), () -> find(new Search(root, context, timeLimit), globs));
    }

    private static ToolOutput find(Search search, List<Glob> globs) throws IOException, InterruptedException {
        if (search.isSingleFile()) {
            throw Input.invalid("path", "must be a folder");
        }
        Queue<Found> found = new ConcurrentLinkedQueue<>();
        search.run(
                TreeWalk.Ignored.VISIT,
                folder -> globs.stream().anyMatch(glob -> glob.reaches(folder)),
                file -> globs.stream().anyMatch(glob -> glob.matches(file, 0)),
                file -> found.add(new Found(file.path(), file.attributes().lastModifiedTime())));
        String newest = found.stream()
                .sorted(Comparator.comparing(Found::modified).reversed().thenComparing(Found::path))
                .limit(MAX_FILES)
                .map(file -> search.name(file.path()))
                .collect(joining("\n"));
        int older = found.size() - MAX_FILES;
        return search.result(
                older > 0 ? newest + "\n[" + older + " older files match too. Narrow the pattern.]" : newest);
    }
}
