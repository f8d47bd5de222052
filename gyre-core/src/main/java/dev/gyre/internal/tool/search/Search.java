package dev.gyre.internal.tool.search;

import static java.util.stream.Collectors.joining;

import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.file.TreeWalk;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.Input;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolException;
import dev.gyre.tool.ToolOutput;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * One call's walk over the files that it may show, and its account of what it left out. A link is never followed
 * into a folder, nor to a file outside the root.
 */
final class Search {
    private static final int MAX_NAMED_SKIPS = 5;

    /** Takes a regular file, or a link to one, whose attributes are those of the file. Called in parallel. */
    @FunctionalInterface
    interface Finder {
        void examine(TreeWalk.Entry file) throws IOException;
    }

    private final Path root;
    private final Path project;
    private final Predicate<Path> readable;
    private final boolean singleFile;
    private final AtomicBoolean withheld = new AtomicBoolean();
    private final Set<Path> skipped = new TreeSet<>();
    private final AtomicBoolean timedOut = new AtomicBoolean();
    private volatile long deadline;

    Search(Path root, ToolContext context, Duration timeLimit) {
        this.root = RealPaths.of(root);
        this.project = context.workspace().folder();
        this.readable = context.readable();
        this.singleFile = Files.isRegularFile(this.root);
        this.deadline = System.nanoTime() + timeLimit.toNanos();
    }

    /** Returns the folder or file that the input names, or else the project. */
    static Path root(Input input, Workspace workspace) {
        return workspace.resolve(input.optionalText("path").orElse(""));
    }

    boolean isSingleFile() {
        return singleFile;
    }

    /** Walks the root. The tests take an entry's path from the root. */
    void run(TreeWalk.Ignored ignored, Predicate<List<String>> folders, Predicate<List<String>> files, Finder finder)
            throws IOException, InterruptedException {
        if (isSingleFile()) {
            // Permission was given for this very file, even if an ask rule covers it.
            finder.examine(new TreeWalk.Entry(root, List.of(), Files.readAttributes(root, BasicFileAttributes.class)));
            return;
        }
        if (!Files.isDirectory(root)) {
            throw new ToolException(
                    name(root) + (Files.exists(root) ? " is not a file or folder." : " does not exist."));
        }
        TreeWalk.Report report =
                TreeWalk.walk(root, ignored, Duration.ofNanos(deadline - System.nanoTime()), new TreeWalk.Visitor() {
                    @Override
                    public void visit(TreeWalk.Entry file) throws IOException {
                        if (files.test(file.names())) {
                            offer(file, finder);
                        }
                    }

                    @Override
                    public boolean enters(TreeWalk.Entry folder) {
                        return folders.test(folder.names());
                    }
                });
        timedOut.compareAndSet(false, report.timedOut());
        report.skipped().stream().filter(this::mayShow).forEach(skipped::add);
    }

    /** Throws {@link CancellationException} once time is up or the thread is interrupted. Thread-safe. */
    void checkTime() {
        if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
    }

    void allowAtLeast(Duration time) {
        long now = System.nanoTime();
        deadline = now + Math.max(deadline - now, time.toNanos());
    }

    void noteTimeOut() {
        timedOut.set(true);
    }

    void noteSkipped(Path file) {
        skipped.add(file);
    }

    /** Returns a path as results show it: relative, if it is in the project. */
    String name(Path path) {
        return Texts.relative(path.toString(), project);
    }

    /** Adds what was left out to what was found. Only a search that left out nothing says that nothing matches. */
    ToolOutput result(String found) {
        List<String> notes = new ArrayList<>();
        if (timedOut.get()) {
            notes.add("[Stopped at the time limit, so the search is incomplete. Narrow the path or the pattern.]");
        }
        if (!skipped.isEmpty()) {
            notes.add("[Skipped %d that could not be read: %s%s]"
                    .formatted(
                            skipped.size(),
                            skipped.stream()
                                    .limit(MAX_NAMED_SKIPS)
                                    .map(this::name)
                                    .collect(joining(", ")),
                            skipped.size() > MAX_NAMED_SKIPS ? ", …" : ""));
        }
        if (withheld.get()) {
            notes.add("[Files that permission rules cover were left out.]");
        }
        if (!found.isEmpty()) {
            notes.addFirst(found);
        } else if (!timedOut.get()) {
            notes.addFirst(notes.isEmpty() ? "No matches." : "Found nothing in the part that was searched.");
        }
        ToolOutput output = ToolOutput.of(String.join("\n", notes));
        return timedOut.get() && found.isEmpty() ? output.asError() : output;
    }

    private void offer(TreeWalk.Entry entry, Finder finder) throws IOException {
        TreeWalk.Entry file = entry;
        if (entry.attributes().isSymbolicLink() && Files.exists(entry.path())) {
            Path target = entry.path().toRealPath();
            if (!target.startsWith(root) || !mayShow(target)) {
                return;
            }
            file = new TreeWalk.Entry(
                    entry.path(), entry.names(), Files.readAttributes(target, BasicFileAttributes.class));
        }
        if (file.attributes().isRegularFile() && mayShow(file.path())) {
            finder.examine(file);
        }
    }

    private boolean mayShow(Path path) {
        if (readable.test(path)) {
            return true;
        }
        withheld.set(true);
        return false;
    }
}
