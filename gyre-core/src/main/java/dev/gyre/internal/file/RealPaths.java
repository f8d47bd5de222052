package dev.gyre.internal.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/** Finds where a path really leads, even if nothing is there yet. */
public final class RealPaths {
    /** As many as Linux follows. */
    private static final int MAX_LINKS = 40;

    private RealPaths() {}

    /**
     * Returns the path without links, {@code .} or {@code ..}: the file that writing to it would create or change. A
     * dangling link leads to its target.
     *
     * @throws GyreException if links form a loop or one cannot be read
     */
    public static Path of(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            return follow(path.toAbsolutePath());
        }
    }

    /** Like {@link #of}, but it never fails: a loop of links leads nowhere, so it stands for itself. */
    public static Path orItself(Path path) {
        try {
            return of(path);
        } catch (GyreException loop) {
            return path.toAbsolutePath().normalize();
        }
    }

    private static Path follow(Path path) {
        Deque<Path> ahead = new ArrayDeque<>();
        path.forEach(ahead::add);
        Path reached = requireNonNull(path.getRoot());
        int links = 0;
        try {
            while (!ahead.isEmpty()) {
                Path next = reached.resolve(ahead.removeFirst()).normalize();
                if (!Files.isSymbolicLink(next)) {
                    // Where the file system ignores case, this gives the name as it is stored.
                    reached = Files.exists(next) ? next.toRealPath() : next;
                    continue;
                }
                if (++links > MAX_LINKS) {
                    throw new GyreException("Too many levels of symbolic links in " + path + ".");
                }
                Path target = Files.readSymbolicLink(next);
                for (int i = target.getNameCount() - 1; i >= 0; i--) {
                    ahead.addFirst(target.getName(i));
                }
                reached = requireNonNullElse(target.getRoot(), reached);
            }
        } catch (IOException e) {
            throw new GyreException("Cannot resolve " + path + ": " + Texts.describe(e), e);
        }
        return reached;
    }
}
