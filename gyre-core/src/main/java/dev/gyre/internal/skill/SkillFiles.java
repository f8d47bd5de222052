package dev.gyre.internal.skill;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.markdown.DefinitionFolder;
import dev.gyre.internal.markdown.FrontMatter;
import dev.gyre.internal.markdown.MarkdownFiles;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Reads skills and commands from their folders. A file that cannot be used costs only itself. Thread-safe. */
final class SkillFiles {
    private static final int MAX_DEPTH = 6;

    private final ExtensionContext context;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    SkillFiles(ExtensionContext context) {
        this.context = context;
    }

    /** A skill beats a command of its name, and the user's beats the project's. */
    Map<String, Skill> readAll() {
        Map<String, Skill> found = new TreeMap<>();
        for (String kind : List.of("commands", "skills")) {
            List<DefinitionFolder> folders = new ArrayList<>(DefinitionFolder.ofProject(context, kind));
            folders.addAll(DefinitionFolder.ofUser(context, kind));
            for (DefinitionFolder folder : folders) {
                found.putAll(read(folder.path(), kind.equals("commands"), folder.trusted()));
            }
        }
        return found;
    }

    /** Reads the skills of a subfolder. They are never trusted, since that may be a checkout of someone else's. */
    Map<String, Skill> readNested(Path folder) {
        Map<String, Skill> found = new TreeMap<>();
        for (String home : DefinitionFolder.IN_PROJECT) {
            Path root = folder.resolve(home).resolve("skills");
            if (Files.isDirectory(root)) {
                found.putAll(read(root, false, false));
            }
        }
        return found;
    }

    private Map<String, Skill> read(Path root, boolean commands, boolean trusted) {
        Map<String, Skill> found = new HashMap<>();
        for (Path file : MarkdownFiles.below(root, commands ? MAX_DEPTH : 2, this::warn)) {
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
        FrontMatter content =
                MarkdownFiles.read(file, trusted, context.workspace().folder());
        return Skill.of(name, isCommand, requireNonNull(file.getParent()).toRealPath(), content, trusted);
    }

    private void warn(String message) {
        if (warned.add(message)) {
            context.emit(new Event.Warning("skills", message));
        }
    }
}
