package dev.gyre.internal.permission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A path and the places that it may lead to.
 *
 * @param spelled the path with {@code ..} removed and its links still in it
 * @param real where it leads; two places if {@code ..} follows a link, since programs disagree on what that means
 */
record Target(Path spelled, List<Path> real) {
    private static final int MAX_LINKS = 40;

    static Target of(Path path) {
        Path spelled = path.normalize();
        Path real = realPath(path);
        return new Target(spelled, spelled.equals(path) ? List.of(real) : List.of(real, realPath(spelled)));
    }

    static Target ofReal(Path real) {
        return new Target(real, List.of(real));
    }

    /** Returns every distinct name of the target. */
    List<Path> names() {
        if (real.size() == 1 && real.getFirst().equals(spelled)) {
            return real;
        }
        Set<Path> names = new LinkedHashSet<>(real);
        names.add(spelled);
        return List.copyOf(names);
    }

    boolean isInside(Collection<Path> folders) {
        for (Path path : real) {
            if (!isInside(path, folders)) {
                return false;
            }
        }
        return true;
    }

    static boolean isInside(Path path, Collection<Path> folders) {
        for (Path folder : folders) {
            if (path.startsWith(folder)) {
                return true;
            }
        }
        return false;
    }

    /** Resolves links as far as the path exists, and follows a link whose target is still to be created. */
    static Path realPath(Path path) {
        try {
            if (Files.exists(path)) {
                return path.toRealPath();
            }
        } catch (IOException e) {
            // It vanished, or is a pipe with no name: resolve it step by step.
        }
        return stepByStep(path.toAbsolutePath());
    }

    private static Path stepByStep(Path path) {
        Deque<Path> remaining = new ArrayDeque<>();
        path.forEach(remaining::add);
        Path reached = requireNonNull(path.getRoot());
        int links = 0;
        while (!remaining.isEmpty()) {
            Path next = reached.resolve(remaining.pop()).normalize();
            try {
                if (links < MAX_LINKS && Files.isSymbolicLink(next)) {
                    links++;
                    Path target = Files.readSymbolicLink(next);
                    for (int i = target.getNameCount() - 1; i >= 0; i--) {
                        remaining.push(target.getName(i));
                    }
                    next = requireNonNullElse(target.getRoot(), reached);
                }
            } catch (IOException e) {
                // It is no longer a link, so it stands for itself.
            }
            reached = next;
        }
        return reached;
    }
}
