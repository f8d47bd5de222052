package dev.gyre.internal.markdown;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds and reads the Markdown files that define commands, skills and subagents. Their folders may come from anybody. */
public final class MarkdownFiles {
    private static final int MAX_BYTES = 1024 * 1024;
    private static final int MAX_ENTRIES = 10_000;

    private MarkdownFiles() {}

    /** Lists the files down to a depth, nearest first. It follows links, skips hidden names, and stops at 10,000 entries. */
    public static List<Path> below(Path root, int depth, Consumer<String> warnings) {
        List<Path> files = new ArrayList<>();
        Deque<Path> waiting = new ArrayDeque<>(List.of(root));
        for (int seen = 0; !waiting.isEmpty(); seen++) {
            Path path = waiting.removeFirst();
            if (seen > MAX_ENTRIES) {
                warnings.accept(root + " has over " + MAX_ENTRIES + " entries. The rest are left out.");
                break;
            } else if (Files.isDirectory(path) && path.getNameCount() - root.getNameCount() < depth) {
                waiting.addAll(entriesOf(path, warnings));
            } else if (isMarkdown(path) && Files.isRegularFile(path)) {
                files.add(path);
            }
        }
        return files;
    }

    /**
     * Reads a file. One that is not trusted may link only to Markdown in the project, or it could show the model any of
     * the user's files.
     *
     * @throws GyreException if it links elsewhere, or is too large
     */
    public static FrontMatter read(Path file, boolean trusted, Path project) throws IOException {
        Path real = file.toRealPath();
        if (!trusted && !(real.startsWith(project) && isMarkdown(real))) {
            throw new GyreException(
                    "It is not trusted, and links to something other than a Markdown file of the project.");
        } else if (Files.size(real) > MAX_BYTES) {
            throw new GyreException("It is larger than 1 MB.");
        }
        return FrontMatter.parse(Files.readAllBytes(real));
    }

    public static boolean isMarkdown(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".md");
    }

    private static List<Path> entriesOf(Path folder, Consumer<String> warnings) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            warnings.accept(folder + " is left out. " + Texts.describe(e));
            return List.of();
        }
    }
}
