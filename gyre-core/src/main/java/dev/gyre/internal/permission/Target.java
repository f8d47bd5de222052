package dev.gyre.internal.permission;

import dev.gyre.internal.file.RealPaths;
import java.nio.file.Path;
import java.util.Collection;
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

    static Target of(Path path) {
        Path spelled = path.normalize();
        Path real = RealPaths.orItself(path);
        return new Target(spelled, spelled.equals(path) ? List.of(real) : List.of(real, RealPaths.orItself(spelled)));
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
}
