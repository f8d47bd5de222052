package dev.gyre.internal.file;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Visits the files of a tree in parallel. It follows no links and enters no folder of a version control system.
 *
 * <p>Each walk has platform threads of its own, which end with it: file I/O would hold the carriers that every
 * conversation's virtual threads share.
 */
public final class TreeWalk {
    private static final int MAX_THREADS = 8;
    private static final int BATCH = 128;
    private static final Set<String> VERSION_CONTROL = Set.of(".git", ".hg", ".svn", ".jj");

    /** Whether a walk passes over what git ignores. */
    public enum Ignored {
        SKIP,
        VISIT
    }

    /**
     * Something found.
     *
     * @param path a real path, but for its last name if that is a link
     * @param names the path from the root
     */
    public record Entry(Path path, List<String> names, BasicFileAttributes attributes) {}

    /** Called from several threads at once, which are interrupted when the walk is cut short. */
    @FunctionalInterface
    public interface Visitor {
        /** Takes anything but a folder: a link or a pipe too. Throwing reports the entry as skipped. */
        void visit(Entry file) throws IOException;

        default boolean enters(Entry folder) {
            return true;
        }
    }

    /**
     * What a walk left out.
     *
     * @param skipped the folders and files that could not be read, sorted
     */
    public record Report(List<Path> skipped, boolean timedOut) {}

    private final ForkJoinPool pool =
            new ForkJoinPool(Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()));
    private final AtomicInteger unfinished = new AtomicInteger();
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private final Queue<Path> skipped = new ConcurrentLinkedQueue<>();
    private final int rootDepth;
    private final Ignored ignored;
    private final Visitor visitor;

    private TreeWalk(Path root, Ignored ignored, Visitor visitor) {
        this.rootDepth = root.getNameCount();
        this.ignored = ignored;
        this.visitor = visitor;
    }

    /** Walks the folder at a real path. The folder itself is entered even if git ignores it. */
    public static Report walk(Path root, Ignored ignored, Duration limit, Visitor visitor) throws InterruptedException {
        return new TreeWalk(root, ignored, visitor).run(root, limit);
    }

    private Report run(Path root, Duration limit) throws InterruptedException {
        List<String> names = new ArrayList<>();
        root.forEach(name -> names.add(name.toString()));
        boolean timedOut = !limit.isPositive();
        try {
            if (!timedOut) {
                spawn(() -> list(root, names, ignored == Ignored.SKIP ? IgnoreRules.above(root) : IgnoreRules.NONE));
                finished.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (TimeoutException e) {
            timedOut = true;
        } catch (ExecutionException e) {
            throw new GyreException("Cannot walk " + root + ": " + Texts.describe(e), e);
        } finally {
            finished.complete(false);
            pool.shutdownNow();
        }
        if (timedOut) {
            pool.awaitTermination(1, TimeUnit.SECONDS); // so that the caller sees no more visits, short of a hung disk
        }
        return new Report(skipped.stream().sorted().toList(), timedOut);
    }

    private void spawn(Runnable task) {
        unfinished.incrementAndGet();
        pool.execute(() -> {
            try {
                task.run();
                if (unfinished.decrementAndGet() == 0) {
                    finished.complete(true);
                }
            } catch (RuntimeException | Error e) {
                finished.completeExceptionally(e);
            }
        });
    }

    private void list(Path folder, List<String> folderNames, IgnoreRules inherited) {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            stream.forEach(children::add);
        } catch (IOException | DirectoryIteratorException e) {
            skip(folder, e);
        }
        boolean isRepository = children.contains(folder.resolve(".git"));
        boolean hasRules = ignored == Ignored.SKIP && (isRepository || children.contains(folder.resolve(".gitignore")));
        IgnoreRules rules = hasRules ? inherited.enter(folder, isRepository) : inherited;
        for (int start = 0; start < children.size(); start += BATCH) {
            List<Path> batch = children.subList(start, Math.min(children.size(), start + BATCH));
            spawn(() -> batch.forEach(child -> examine(child, folderNames, rules)));
        }
    }

    private void examine(Path path, List<String> folderNames, IgnoreRules rules) {
        String name = String.valueOf(path.getFileName());
        if (finished.isDone() || VERSION_CONTROL.contains(name)) {
            return;
        }
        List<String> names = new ArrayList<>(folderNames.size() + 1);
        names.addAll(folderNames);
        names.add(name);
        try {
            BasicFileAttributes attributes =
                    Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (rules.ignores(names, attributes.isDirectory())) {
                return;
            }
            Entry entry = new Entry(path, names.subList(rootDepth, names.size()), attributes);
            if (!attributes.isDirectory()) {
                visitor.visit(entry);
            } else if (visitor.enters(entry)) {
                spawn(() -> list(path, names, rules));
            }
        } catch (IOException e) {
            skip(path, e);
        }
    }

    /** What has vanished meanwhile is not missed. */
    private void skip(Path path, Exception cause) {
        if (!(cause instanceof NoSuchFileException) && !finished.isDone()) {
            skipped.add(path);
        }
    }
}
