package dev.gyre.internal.sandbox;

import static java.util.Objects.requireNonNull;

import dev.gyre.internal.support.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;

/**
 * Keeps a command from creating a guarded path. Only what exists can be mounted read-only, so a missing one is stood in
 * for by an empty folder or file while any command needs it. Removing it would lift the mount in every sandbox, so its
 * users are counted across the JVM.
 */
final class Placeholders {
    private static final System.Logger LOG = System.getLogger(Placeholders.class.getName());

    /** Git does not list an empty folder, so that is the usual stand-in. These would be read, and cause errors. */
    private static final Pattern FILE_NAME = Pattern.compile(".*\\.json|\\.gitmodules|\\.gitconfig");

    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final Map<Path, Integer> USERS = new HashMap<>();

    private final Deque<Path> held = new ArrayDeque<>();
    private final Map<Path, Path> links = new HashMap<>();

    void hold(Path path) throws IOException {
        LOCK.lock();
        try {
            hold(path, FILE_NAME.matcher(String.valueOf(path.getFileName())).matches());
        } finally {
            LOCK.unlock();
        }
    }

    /** Notes where a link leads, so that it can be put back if the command replaces it. */
    void holdLink(Path link) throws IOException {
        links.put(link, Files.readSymbolicLink(link));
    }

    void release() {
        LOCK.lock();
        try {
            links.forEach(Placeholders::restoreLink);
            for (Path path = held.pollLast(); path != null; path = held.pollLast()) {
                if (USERS.merge(path, -1, Integer::sum) == 0) {
                    USERS.remove(path);
                    removeIfEmpty(path);
                }
            }
        } finally {
            LOCK.unlock();
        }
    }

    private void hold(Path path, boolean asFile) throws IOException {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            if (!USERS.containsKey(path)) {
                return;
            }
            hold(requireNonNull(path.getParent()), false);
        } else {
            Path parent = requireNonNull(path.getParent());
            hold(parent, false);
            if (!Files.isWritable(parent)
                    && !Files.getOwner(parent).getName().equals(System.getProperty("user.name"))) {
                return; // no command can create it either
            }
            if (asFile) {
                Files.createFile(path);
            } else {
                Files.createDirectory(path);
            }
        }
        USERS.merge(path, 1, Integer::sum);
        held.add(path);
    }

    private static void restoreLink(Path link, Path target) {
        try {
            if (Files.isSymbolicLink(link) && Files.readSymbolicLink(link).equals(target)) {
                return;
            }
            if (Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                Files.move(link, link.resolveSibling(link.getFileName() + ".refused-" + Ids.next()));
            }
            Files.createSymbolicLink(link, target);
        } catch (IOException e) {
            LOG.log(System.Logger.Level.WARNING, "A command replaced " + link + ", which cannot be put back", e);
        }
    }

    /** What the user has filled in the meantime is theirs. */
    private static void removeIfEmpty(Path path) {
        try {
            if (Files.isDirectory(path) || Files.size(path) == 0) {
                Files.delete(path);
            }
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "A placeholder stays", e);
        }
    }
}
