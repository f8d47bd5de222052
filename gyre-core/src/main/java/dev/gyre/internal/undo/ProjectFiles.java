package dev.gyre.internal.undo;

import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks at single paths of a project, and decides which of them undo may copy. */
record ProjectFiles(Workspace workspace, Predicate<Path> readable, UndoSettings settings, Copies copies) {
    static final Version UNREADABLE = Version.unknown("may not be read");
    static final Version OUTSIDE = Version.unknown("outside the project");
    static final Version GIT_DATA = Version.unknown("git's own data: commits, refs and the index stay as they are");

    Path root() {
        return workspace.folder();
    }

    /** Returns the name of a path in the journal: relative if it is in the project, so that the project can move. */
    String nameOf(Path path) {
        return (path.startsWith(root()) ? root().relativize(path) : path).toString();
    }

    /** Returns what is at a path now, and saves its content if asked. What lies behind a link counts as absent. */
    Version look(Path path, boolean save) {
        if (!path.normalize().startsWith(root())) {
            return OUTSIDE;
        }
        for (Path name : root().relativize(path)) {
            if (name.toString().equalsIgnoreCase(".git")) {
                return GIT_DATA;
            }
        }
        try {
            Stat stat = firstNonFolderAbove(path) == null ? Stat.of(path) : null;
            return stat == null ? Version.ABSENT : look(path, stat, save);
        } catch (IOException e) {
            return UNREADABLE;
        }
    }

    Version look(Path path, Stat stat, boolean save) {
        if (stat.isFolder()) {
            return new Version(Version.Kind.FOLDER, "", stat.permissions());
        }
        try {
            if (stat.isLink()) {
                return new Version(
                        Version.Kind.LINK, Files.readSymbolicLink(path).toString(), 0);
            }
            if (!stat.isFile()) {
                return Version.unknown("not a regular file");
            }
            if (!readable.test(path)) {
                return UNREADABLE;
            }
            long limit = settings.maxFileBytes();
            if (stat.size() > limit) {
                return Version.unknown("over " + limit + " bytes");
            }
            byte[] content = Files.readAllBytes(path);
            return new Version(
                    Version.Kind.FILE, save ? copies.save(content) : Copies.hash(content), stat.permissions());
        } catch (NoSuchFileException gone) {
            return Version.ABSENT;
        } catch (IOException e) {
            return UNREADABLE;
        }
    }

    /** Returns what has really become of paths that were about to be changed, and saves their new content. */
    List<Change> outcomeOf(List<Change> intended) {
        List<Change> made = new ArrayList<>();
        for (Change change : intended) {
            Version after = change.isCovered() ? look(root().resolve(change.path()), true) : change.before();
            if (!change.isCovered() || !after.equals(change.before())) {
                made.add(new Change(change.path(), change.before(), after));
            }
        }
        return made;
    }

    /** Returns the highest of a path's parents in the project that is missing, a file or a link, if there is one. */
    @Nullable
    Path firstNonFolderAbove(Path path) {
        for (Path parent : parentsOf(path)) {
            if (!Files.isDirectory(parent, LinkOption.NOFOLLOW_LINKS)) {
                return parent;
            }
        }
        return null;
    }

    /** Returns the folders between the project and a path, the highest first. */
    List<Path> parentsOf(Path path) {
        List<Path> parents = new ArrayList<>();
        for (Path parent = path.getParent();
                parent != null && parent.startsWith(root()) && !parent.equals(root());
                parent = parent.getParent()) {
            parents.addFirst(parent);
        }
        return parents;
    }
}
