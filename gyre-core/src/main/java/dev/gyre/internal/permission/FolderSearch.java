package dev.gyre.internal.permission;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks through a folder for the paths that rules cover. */
final class FolderSearch {
    static final int MAX_ENTRIES = 500_000;

    private FolderSearch() {}

    /**
     * Finds up to {@code wanted} matching paths below a real path, without going into them, into links or into
     * {@code .git}. Returns null if the folder has too many entries to be sure.
     */
    static @Nullable List<Path> find(Path folder, Predicate<Target> test, int wanted) {
        List<Path> found = new ArrayList<>();
        var visitor = new SimpleFileVisitor<Path>() {
            private int entries;

            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
                int before = found.size();
                FileVisitResult next = visitFile(path, attributes);
                boolean skip = found.size() > before || path.endsWith(".git");
                return next == FileVisitResult.CONTINUE && skip ? FileVisitResult.SKIP_SUBTREE : next;
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                if (test.test(attributes.isSymbolicLink() ? Target.of(path) : Target.ofReal(path))) {
                    found.add(path);
                }
                boolean done = found.size() >= wanted || ++entries > MAX_ENTRIES;
                return done ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException e) {
                return FileVisitResult.CONTINUE; // what Gyre cannot open, a command cannot either
            }
        };
        try {
            Files.walkFileTree(folder, visitor);
        } catch (IOException e) {
            return null;
        }
        return visitor.entries > MAX_ENTRIES ? null : found;
    }
}
