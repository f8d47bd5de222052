package dev.gyre.internal.prompt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.markdown.DefinitionFolder;
import dev.gyre.internal.markdown.FrontMatter;
import dev.gyre.internal.markdown.MarkdownFiles;
import dev.gyre.internal.settings.SettingsFiles;
import dev.gyre.internal.support.Texts;
import dev.gyre.permission.SettingSource;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One search for instruction files, which also notes its warnings and the rules that wait for a path. For one thread. */
final class Instructions {
    static final int MAX_FILE_BYTES = 256 * 1024;
    private static final int MAX_TOTAL_BYTES = 4 * MAX_FILE_BYTES;
    private static final int MAX_HOPS = 4;
    private static final int MAX_RULE_ENTRIES = 5_000;
    private static final Path ANYWHERE = Path.of("/");

    /** A rule that applies once the model works on a file that matches one of the globs, which start at {@code base}. */
    record PathRule(Path base, List<String> globs, List<Section> sections) {
        boolean covers(Path file) {
            return file.startsWith(base) && PathPatterns.anyMatches(globs, base.relativize(file));
        }
    }

    /** Where a file was found: the folder that its globs start at, and the one that its links and imports must stay in. */
    private record Origin(Path base, Path boundary, boolean managed) {}

    private final Workspace workspace;
    private final ProjectContext.Options options;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<PathRule> pathRules = new ArrayList<>();
    private final Map<Path, Optional<FrontMatter>> contents = new HashMap<>();
    private int bytesLeft = MAX_TOTAL_BYTES;

    Instructions(Workspace workspace, ProjectContext.Options options) {
        this.workspace = workspace;
        this.options = options;
    }

    /** Returns the managed files, the user's, and the project's from the root of the file system down to its folder. */
    List<Section> atStart() {
        List<Section> sections = new ArrayList<>();
        for (Path folder : SettingsFiles.managedFolders()) {
            add(folder.resolve("CLAUDE.md"), new Origin(workspace.folder(), ANYWHERE, true), sections);
        }
        if (options.sources().contains(SettingSource.USER)) {
            Origin user = new Origin(workspace.folder(), ANYWHERE, false);
            addConfiguration(workspace.claudeHome(), user, sections);
            addConfiguration(workspace.gyreHome(), user, sections);
        }
        Path folder = ANYWHERE;
        sections.addAll(in(folder));
        for (Path name : workspace.folder()) {
            folder = folder.resolve(name);
            sections.addAll(in(folder));
        }
        return sections;
    }

    /** Returns the project's files in one folder, given as a real path. */
    List<Section> in(Path folder) {
        List<Section> sections = new ArrayList<>();
        Origin origin = new Origin(folder, boundaryOf(folder), false);
        if (options.sources().contains(SettingSource.PROJECT)) {
            add(folder.resolve("AGENTS.md"), origin, sections);
            add(folder.resolve("CLAUDE.md"), origin, sections);
            for (String name : DefinitionFolder.IN_PROJECT) {
                Path configuration = folder.resolve(name);
                if (Files.isDirectory(configuration) && !isUsersOwn(configuration)) {
                    addConfiguration(configuration, origin, sections);
                }
            }
        }
        if (options.sources().contains(SettingSource.LOCAL)) {
            add(folder.resolve("CLAUDE.local.md"), origin, sections);
        }
        return sections;
    }

    List<PathRule> pathRules() {
        return pathRules;
    }

    Set<String> warnings() {
        return warnings;
    }

    /** A project under the home folder passes by the user's configuration, which only the user source may bring in. */
    private boolean isUsersOwn(Path configuration) {
        return RealPaths.orItself(workspace.home()).equals(configuration.getParent())
                || configuration.equals(RealPaths.orItself(workspace.claudeHome()))
                || configuration.equals(RealPaths.orItself(workspace.gyreHome()));
    }

    /** A repository that holds the whole home folder, as for dotfiles, does not make all of it part of the project. */
    private Path boundaryOf(Path folder) {
        if (options.projectTrusted()) {
            return ANYWHERE;
        }
        Path start = folder.startsWith(workspace.folder()) ? workspace.folder() : folder;
        return GitState.rootOf(start)
                .filter(root -> !RealPaths.orItself(workspace.home()).startsWith(root))
                .orElse(start);
    }

    private void addConfiguration(Path folder, Origin origin, List<Section> sections) {
        add(folder.resolve("AGENTS.md"), origin, sections);
        add(folder.resolve("CLAUDE.md"), origin, sections);
        Path rules = folder.resolve("rules");
        if (Files.isDirectory(rules) && staysInside(rules, RealPaths.orItself(rules), origin)) {
            rulesIn(rules, origin).forEach(rule -> add(rule, origin, sections));
        }
    }

    private Set<Path> rulesIn(Path folder, Origin origin) {
        Set<Path> rules = new TreeSet<>();
        try {
            Files.walkFileTree(
                    folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                        private int entries;

                        @Override
                        public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                            return staysInside(inner, RealPaths.orItself(inner), origin)
                                    ? count()
                                    : FileVisitResult.SKIP_SUBTREE;
                        }

                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            if (MarkdownFiles.isMarkdown(file)) {
                                rules.add(file);
                            }
                            return count();
                        }

                        @Override
                        public FileVisitResult visitFileFailed(Path file, IOException e) {
                            skip(file, Texts.describe(e));
                            return count();
                        }

                        private FileVisitResult count() {
                            if (++entries <= MAX_RULE_ENTRIES) {
                                return FileVisitResult.CONTINUE;
                            }
                            warnings.add("Only the first " + MAX_RULE_ENTRIES + " entries of " + folder
                                    + " were searched for rules");
                            return FileVisitResult.TERMINATE;
                        }
                    });
        } catch (IOException e) {
            skip(folder, Texts.describe(e));
        }
        return rules;
    }

    private void add(Path file, Origin origin, List<Section> sections) {
        if (!Files.isRegularFile(file)) {
            return;
        }
        List<Section> withImports = new ArrayList<>();
        load(file, origin, 0, new HashMap<>(), withImports);
        List<String> globs = withImports.isEmpty()
                ? List.of()
                : read(withImports.getFirst().file())
                        .map(content -> content.list("paths"))
                        .orElse(List.of());
        if (globs.isEmpty()) {
            sections.addAll(withImports);
        } else {
            pathRules.add(new PathRule(origin.base(), globs, withImports));
        }
    }

    /** A file that is reached again by a shorter way is visited again, since more of its imports are then in reach. */
    private void load(Path file, Origin origin, int hops, Map<Path, Integer> visited, List<Section> sections) {
        Path real = RealPaths.orItself(file);
        if (visited.getOrDefault(real, Integer.MAX_VALUE) <= hops || !mayShow(file, real, origin)) {
            return;
        }
        if (hops > MAX_HOPS) {
            skip(file, "imports are followed for " + MAX_HOPS + " hops at most");
            return;
        }
        visited.put(real, hops);
        read(real).map(content -> InstructionText.of(content.body())).ifPresent(body -> {
            sections.add(new Section(real, body.text()));
            body.imports()
                    .forEach(name ->
                            imported(name, real).ifPresent(next -> load(next, origin, hops + 1, visited, sections)));
        });
    }

    /** Finds what an {@code @word} names. Most words that name nothing are mentions, so only Markdown names warn. */
    private Optional<Path> imported(String word, Path importer) {
        String trimmed = word.replaceFirst("#.*|(?<![.,;:!?)])[.,;:!?)]++$", "");
        Optional<Path> file = Stream.of(word, trimmed)
                .filter(name -> !name.contains("\0"))
                .map(name -> name.startsWith("~/") ? workspace.resolve(name) : importer.resolveSibling(name))
                .filter(Files::isRegularFile)
                .findFirst();
        if (file.isEmpty() && trimmed.endsWith(".md")) {
            warnings.add(importer + " imports " + trimmed + ", which is not a file");
        }
        return file;
    }

    private boolean mayShow(Path file, Path real, Origin origin) {
        if (origin.managed()) {
            return true;
        }
        List<String> excludes = options.excludes().stream()
                .map(glob ->
                        glob.startsWith("**") ? glob : workspace.resolve(glob).toString())
                .toList();
        if (!excludes.isEmpty()
                && (PathPatterns.anyMatches(excludes, file) || PathPatterns.anyMatches(excludes, real))) {
            return false;
        }
        if (!options.readable().test(file) || !options.readable().test(real)) {
            skip(file, "a permission rule forbids reading it");
            return false;
        }
        return staysInside(file, real, origin);
    }

    private boolean staysInside(Path path, Path real, Origin origin) {
        boolean inside = real.startsWith(origin.boundary());
        if (!inside) {
            skip(path, "it leads outside the project, which is not trusted");
        }
        return inside;
    }

    private Optional<FrontMatter> read(Path file) {
        return contents.computeIfAbsent(file, this::readWithinLimits);
    }

    private Optional<FrontMatter> readWithinLimits(Path file) {
        int limit = Math.min(MAX_FILE_BYTES, bytesLeft);
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(limit);
            if (new String(bytes, UTF_8).contains("\0")) {
                skip(file, "it is not UTF-8 text");
                return Optional.empty();
            }
            bytesLeft -= bytes.length;
            if (in.read() >= 0) {
                warnings.add(file + " was cut after " + limit
                        + " bytes: an instruction file may have 256 KiB, and all together 1 MiB");
            }
            return Optional.of(FrontMatter.parse(bytes));
        } catch (IOException e) {
            skip(file, Texts.describe(e));
            return Optional.empty();
        }
    }

    private void skip(Path path, String reason) {
        warnings.add(path + " was left out of the instructions: " + reason);
    }
}
