package dev.gyre.internal.permission;

import dev.gyre.internal.file.Wildcard;
import dev.gyre.workspace.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A rule's path, in the syntax of {@code .gitignore}. What matches a folder matches all below it. Doubt is settled
 * towards safety: a pattern that restricts ignores letter case and follows links, and one that allows does neither.
 */
final class PathPattern {
    private static final String ANY_FOLDERS = "**";

    private final boolean restricts;
    private final boolean floating;
    private final Path project;
    private final List<Path> bases;
    private final List<String[]> baseNames = new ArrayList<>(2);
    private final List<String> rest = new ArrayList<>();

    /** Compiles a pattern, in which a single leading slash stands for {@code root}. */
    PathPattern(String pattern, boolean restricts, Path root, Workspace workspace) {
        this.restricts = restricts;
        this.project = workspace.folder();
        this.floating = floats(pattern, restricts);
        boolean home = pattern.equals("~") || pattern.startsWith("~/");
        Path base = home ? workspace.home() : pattern.startsWith("/") ? root : project;
        base = pattern.startsWith("//") ? Path.of("/") : base;
        if (floating) {
            rest.add(ANY_FOLDERS);
        }
        for (String name : pattern.substring(home ? 1 : 0).split("/", -1)) {
            if (rest.isEmpty() && isLiteral(name)) {
                base = base.resolve(name);
            } else if (!name.isEmpty()) {
                rest.add(name);
            }
        }
        if (rest.isEmpty() || !rest.getLast().equals(ANY_FOLDERS)) {
            rest.add(ANY_FOLDERS);
        }
        base = base.normalize();
        boolean followsLinks = !floating && (restricts || !base.startsWith(project));
        this.bases = followsLinks ? Target.of(base).names() : List.of(base);
        for (Path each : bases) {
            baseNames.add(namesOf(each));
        }
    }

    /** Whether a pattern matches at any depth: a bare name does, and so does {@code name/**} if it restricts. */
    private static boolean floats(String pattern, boolean restricts) {
        int slash = pattern.indexOf('/');
        String first = slash < 0 ? pattern : pattern.substring(0, slash);
        String tail = slash < 0 ? "" : pattern.substring(slash + 1);
        boolean anchored = first.isEmpty() || first.equals(".") || first.equals("..") || first.equals("~");
        return !anchored && (tail.isEmpty() || first.equals(ANY_FOLDERS) || (restricts && tail.equals(ANY_FOLDERS)));
    }

    static boolean isLiteral(String name) {
        for (int i = 0; i < name.length(); i++) {
            if ("*?[\\".indexOf(name.charAt(i)) >= 0) {
                return false;
            }
        }
        return true;
    }

    /** Splits an absolute path once, for all the patterns that it is held against. */
    static String[] namesOf(Path path) {
        return path.getNameCount() == 0
                ? new String[0]
                : path.toString().substring(1).split("/");
    }

    boolean matches(String[] path) {
        for (String[] base : baseNames) {
            int shared = 0;
            while (shared < base.length && shared < path.length && same(base[shared], path[shared])) {
                shared++;
            }
            // A floating restriction holds outside the project too, but not for the folders that lead to it.
            if ((shared == base.length || (floating && restricts)) && matchesFrom(path, shared)) {
                return true;
            }
        }
        return false;
    }

    /** Whether anything inside a folder could match. */
    boolean reachesInto(Path folder) {
        return floating || bases.stream().anyMatch(base -> base.startsWith(folder) || folder.startsWith(base));
    }

    /** Whether the pattern is just its {@link #bases} and all below them. */
    boolean isPlain() {
        return !floating && rest.size() == 1;
    }

    boolean isFloating() {
        return floating;
    }

    /** Returns the part before the first wildcard, as spelled and as a real path. */
    List<Path> bases() {
        return bases;
    }

    private boolean same(String name, String other) {
        return restricts ? name.equalsIgnoreCase(other) : name.equals(other);
    }

    private boolean matchesFrom(String[] path, int start) {
        Wildcard wildcard = restricts ? Wildcard.FILE_NAME_IN_ANY_CASE : Wildcard.FILE_NAME;
        int at = 0;
        int afterAny = -1;
        int anyEnd = start;
        int i = start;
        while (at < rest.size() - 1) { // the last element takes whatever is left
            if (rest.get(at).equals(ANY_FOLDERS)) {
                afterAny = ++at;
                anyEnd = i;
            } else if (i < path.length && wildcard.matches(rest.get(at), path[i])) {
                at++;
                i++;
            } else if (afterAny < 0 || i >= path.length) {
                return false;
            } else {
                at = afterAny;
                i = ++anyEnd;
            }
        }
        return true;
    }
}
