package dev.gyre.internal.sandbox;

import static java.util.stream.Collectors.toCollection;

import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.permission.Permissions;
import dev.gyre.internal.permission.SandboxPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Turns rules and settings into the mounts of one command. The whole file system is read-only to begin with. Each path
 * that a rule names is then mounted as {@link #view} says, parents first. All paths here are real.
 */
final class Mounts {
    private enum View {
        HIDDEN,
        READ_ONLY,
        WRITABLE
    }

    private final List<Path> folders;
    private final Set<Path> writable;
    private final Set<Path> readOnly;
    private final Set<Path> protectedPaths;
    private final Set<Path> hidden;

    /** Hidden by the sandbox's own settings, which {@link #shown} can undo. */
    private final Set<Path> veiled;

    private final Set<Path> shown;
    private final List<Path> protectedLinks;

    Mounts(SandboxSettings settings, Permissions permissions, Path ownFolder) {
        SandboxPaths rules = permissions.sandboxPaths();
        folders = permissions.directories();
        List<Path> allowed = join(rules.writable(), settings.paths("filesystem.allowWrite"));
        writable = granted(allowed, allowed);
        shown = granted(settings.paths("filesystem.allowRead"), allowed);
        readOnly = real(join(rules.readOnly(), settings.paths("filesystem.denyWrite")));
        protectedPaths = real(rules.protectedPaths());
        protectedLinks =
                rules.protectedPaths().stream().filter(Files::isSymbolicLink).toList();
        veiled = real(settings.paths("filesystem.denyRead"));
        hidden = real(join(rules.hidden(), settings.paths("credentials.files")));
        hidden.add(RealPaths.orItself(settings.workspace().claudeHome().resolve(".credentials.json")));
        if (within(ownFolder, writable)) {
            hidden.add(ownFolder);
        }
    }

    /** Returns the paths that may not be written, though the folder that holds them may. */
    List<Path> guarded() {
        return Stream.concat(protectedPaths.stream(), readOnly.stream())
                .filter(path -> view(path) == View.READ_ONLY && parentView(path) == View.WRITABLE)
                .distinct()
                .toList();
    }

    /** Returns the protected paths that are links in a writable folder. A mount guards only what a link leads to. */
    List<Path> guardedLinks() {
        return protectedLinks.stream()
                .filter(link -> parentView(link) == View.WRITABLE)
                .toList();
    }

    /** Returns bubblewrap's options for the paths that exist now. */
    List<String> options() {
        List<String> options = new ArrayList<>();
        List<String> last = new ArrayList<>();
        for (Path path : points()) {
            String name = path.toString();
            View view = view(path);
            if (view != View.HIDDEN) {
                options.addAll(List.of(view == View.WRITABLE ? "--bind" : "--ro-bind", name, name));
            } else if (Files.isDirectory(path)) {
                options.addAll(List.of("--tmpfs", name));
                last.addAll(List.of("--remount-ro", name)); // only once what is shown inside has been mounted
            } else {
                options.addAll(List.of("--ro-bind", "/dev/null", name));
            }
        }
        options.addAll(last);
        return options;
    }

    private SortedSet<Path> points() {
        SortedSet<Path> points = new TreeSet<>(); // a parent sorts before what it holds
        for (Set<Path> paths : List.of(writable, readOnly, protectedPaths, hidden, veiled, shown)) {
            for (Path path : paths) {
                boolean named = writable.contains(path) || shown.contains(path);
                boolean needed = view(path) != parentView(path) || (named && view(path) != View.HIDDEN);
                if (needed && Files.exists(path)) {
                    points.add(path);
                    // A mount point cannot be renamed. Other parents could be, taking the path out of its rule.
                    for (Path up = path.getParent(); up != null && within(up, writable); up = up.getParent()) {
                        if (view(up) == View.WRITABLE) {
                            points.add(up);
                        }
                    }
                }
            }
        }
        return points;
    }

    private View view(Path path) {
        if (within(path, hidden) || depth(path, veiled) > depth(path, shown)) {
            return View.HIDDEN;
        }
        // A project may itself lie below a protected folder, as work trees do.
        int protection = depth(path, protectedPaths);
        boolean isProtected = protection >= 0 && protection >= depth(path, folders);
        return within(path, writable) && !within(path, readOnly) && !isProtected ? View.WRITABLE : View.READ_ONLY;
    }

    private View parentView(Path path) {
        Path parent = path.getParent();
        return parent == null ? View.READ_ONLY : view(parent);
    }

    /** Drops grants that lead through a link which a command could have made. */
    private static Set<Path> granted(List<Path> grants, List<Path> allowed) {
        Set<Path> open = real(allowed);
        Set<Path> granted = new HashSet<>();
        for (Path grant : grants) {
            boolean planted = false;
            for (Path step = grant; step.getParent() != null; step = step.getParent()) {
                planted |= Files.isSymbolicLink(step) && within(RealPaths.orItself(step.getParent()), open);
            }
            if (!planted) {
                granted.add(RealPaths.orItself(grant));
            }
        }
        return granted;
    }

    private static boolean within(Path path, Collection<Path> roots) {
        return depth(path, roots) >= 0;
    }

    /** Returns the number of names of the nearest root that holds the path, or -1. */
    private static int depth(Path path, Collection<Path> roots) {
        for (Path up = path; up != null; up = up.getParent()) {
            if (roots.contains(up)) {
                return up.getNameCount();
            }
        }
        return -1;
    }

    private static List<Path> join(List<Path> first, List<Path> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Set<Path> real(List<Path> paths) {
        return paths.stream().map(RealPaths::orItself).collect(toCollection(HashSet::new));
    }
}
