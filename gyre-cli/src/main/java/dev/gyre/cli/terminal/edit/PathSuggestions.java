package dev.gyre.cli.terminal.edit;

import dev.gyre.internal.file.TreeWalk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Completes {@code @paths}: from the folder that is being typed, and then from anywhere in the project. */
public final class PathSuggestions {
    private static final int MAX_SUGGESTIONS = 50;
    private static final int MAX_FILES = 100_000;
    private static final Duration WALK_LIMIT = Duration.ofSeconds(3);
    private static final Duration LIFETIME = Duration.ofSeconds(10);

    private final Path project;
    private final Runnable onNewFiles;
    private volatile List<String> files = List.of();
    private Instant walked = Instant.EPOCH;

    /** The project is walked in the background. {@code onNewFiles} is then called, on that thread. */
    public PathSuggestions(Path project, Runnable onNewFiles) {
        this.project = project;
        this.onNewFiles = onNewFiles;
    }

    List<Suggestion> suggest(String typed) {
        if (walked.plus(LIFETIME).isBefore(Instant.now())) {
            walked = Instant.now();
            Thread.ofVirtual().name("gyre-paths").start(this::walk);
        }
        Stream<String> anywhere = typed.isEmpty() || typed.endsWith("/")
                ? Stream.empty()
                : files.stream()
                        .filter(Pattern.compile(typed, Pattern.LITERAL | Pattern.CASE_INSENSITIVE)
                                .asPredicate());
        return Stream.concat(inFolder(typed).stream(), anywhere)
                .distinct()
                .limit(MAX_SUGGESTIONS)
                .map(path -> new Suggestion(path.contains(" ") ? "@\"" + path + "\"" : "@" + path, ""))
                .toList();
    }

    private List<String> inFolder(String typed) {
        String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
        String start = typed.substring(folder.length());
        try (Stream<Path> entries = Files.list(project.resolve(folder))) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> name.regionMatches(true, 0, start, 0, start.length()))
                    .filter(name -> !name.startsWith(".") || !start.isEmpty())
                    .sorted()
                    .limit(MAX_SUGGESTIONS)
                    .map(name -> folder + name + (Files.isDirectory(project.resolve(folder + name)) ? "/" : ""))
                    .toList();
        } catch (IOException | UncheckedIOException | InvalidPathException notAFolder) {
            return List.of();
        }
    }

    private void walk() {
        BlockingQueue<String> found = new LinkedBlockingQueue<>(MAX_FILES);
        try {
            TreeWalk.walk(project, TreeWalk.Ignored.SKIP, WALK_LIMIT, file -> {
                boolean unused =
                        found.offer(String.join("/", file.names())); // beyond the limit, folders still complete
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        files = found.stream()
                .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .toList();
        onNewFiles.run();
    }
}
