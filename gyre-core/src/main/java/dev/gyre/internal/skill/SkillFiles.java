package dev.gyre.internal.skill;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.markdown.FrontMatter;
import dev.gyre.internal.support.Texts;
import dev.gyre.permission.SettingSource;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Reads skills and commands from their folders. A file that cannot be used costs only itself. Thread-safe. */
final class SkillFiles {
    static final List<String> HOMES = List.of(".claude", ".gyre");

    private static final int MAX_BYTES = 1024 * 1024;
    private static final int MAX_DEPTH = 6;
    private static final int MAX_ENTRIES = 10_000;

    private final ExtensionContext context;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    SkillFiles(ExtensionContext context) {
        this.context = context;
    }

    /** A skill beats a command of its name, and the user's beats the project's. */
    Map<String, Skill> readAll() {
        Workspace workspace = context.workspace();
        List<Path> homes = new ArrayList<>();
        if (context.settingSources().contains(SettingSource.PROJECT)) {
            for (String home : HOMES) {
                homes.add(workspace.folder().resolve(home));
            }
        }
        int ofProject = homes.size();
        if (context.settingSources().contains(SettingSource.USER)) {
            homes.addAll(List.of(workspace.claudeHome(), workspace.gyreHome()));
        }
        Map<String, Skill> found = new TreeMap<>();
        for (boolean commands : List.of(true, false)) {
            for (int i = 0; i < homes.size(); i++) {
                Path root = homes.get(i).resolve(commands ? "commands" : "skills");
                if (Files.isDirectory(root)) {
                    found.putAll(read(root, commands, i >= ofProject || context.projectTrusted()));
                }
            }
        }
        return found;
    }

    /** Reads the skills of a subfolder. They are never trusted, since that may be a checkout of someone else's. */
    Map<String, Skill> readNested(Path folder) {
        Map<String, Skill> found = new TreeMap<>();
        for (String home : HOMES) {
            Path root = folder.resolve(home).resolve("skills");
            if (Files.isDirectory(root)) {
                found.putAll(read(root, false, false));
            }
        }
        return found;
    }

    private Map<String, Skill> read(Path root, boolean commands, boolean trusted) {
        Map<String, Skill> found = new HashMap<>();
        for (Path file : markdownIn(root, commands ? MAX_DEPTH : 2)) {
            String path = root.relativize(file).toString();
            if (commands || path.toLowerCase(Locale.ROOT).endsWith("/skill.md")) {
                String name = path.substring(0, commands ? path.lastIndexOf('.') : path.indexOf('/'))
                        .replace('/', ':')
                        .replaceAll("\\s+", "-");
                try {
                    found.put(name, load(name, commands, file, trusted));
                } catch (IOException | GyreException e) {
                    warn(file + " is left out. " + Texts.describe(e));
                }
            }
        }
        return found;
    }

    private Skill load(String name, boolean isCommand, Path file, boolean trusted) throws IOException {
        Path real = file.toRealPath();
        if (!trusted && !isMarkdownOfProject(real)) {
            throw new GyreException(
                    "It is not trusted, and links to something other than a Markdown file of the project.");
        } else if (Files.size(real) > MAX_BYTES) {
            throw new GyreException("It is larger than 1 MB.");
        }
        Path folder = requireNonNull(file.getParent()).toRealPath();
        return Skill.of(name, isCommand, folder, FrontMatter.parse(Texts.ofFile(Files.readAllBytes(real))), trusted);
    }

    private boolean isMarkdownOfProject(Path real) {
        return real.startsWith(context.workspace().folder()) && isMarkdown(real);
    }

    private List<Path> markdownIn(Path root, int depth) {
        List<Path> files = new ArrayList<>();
        Deque<Path> waiting = new ArrayDeque<>(List.of(root));
        for (int seen = 0; !waiting.isEmpty(); seen++) {
            Path path = waiting.removeFirst();
            if (seen > MAX_ENTRIES) {
                warn(root + " has over " + MAX_ENTRIES + " entries. The rest are left out.");
                break;
            } else if (Files.isDirectory(path) && path.getNameCount() - root.getNameCount() < depth) {
                waiting.addAll(entriesOf(path));
            } else if (isMarkdown(path) && Files.isRegularFile(path)) {
                files.add(path);
            }
        }
        return files;
    }

    private List<Path> entriesOf(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            warn(folder + " is left out. " + Texts.describe(e));
            return List.of();
        }
    }

    private static boolean isMarkdown(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".md");
    }

    private void warn(String message) {
        if (warned.add(message)) {
            context.emit(new Event.Warning("skills", message));
        }
    }
}
