package dev.gyre.internal.undo;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.util.Objects.requireNonNull;

import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.support.Ids;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Learns from Linux which paths of a project change, so that a scan takes time in proportion to the changes and not to
 * the project. Any doubt makes a path a suspect: a folder that is new or cannot be watched, lost events, a failure.
 *
 * <p>Events arrive on another thread, in order. So before it answers, this makes a file in a folder of its own and waits
 * for that file's event. The kernel says nothing of a write through a memory map or through a hard link elsewhere; only
 * a full scan finds those. For one thread at a time.
 */
final class Notifications implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Notifications.class.getName());
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    /** The file systems that only this kernel changes. Shared and networked ones keep quiet about others' changes. */
    private static final Set<String> LOCAL = Set.of("ext4", "ext3", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay");

    /** Linux gives each user 128 instances for all programs together, so a JVM takes only a few. */
    private static final Semaphore INSTANCES = new Semaphore(8);

    private final Path project;
    private final Map<WatchKey, Folder> watched = new HashMap<>();
    private final Folder root = new Folder(null, Path.of(""));
    private final Path markers = Path.of(System.getProperty("java.io.tmpdir"), "gyre-watch-".concat(Ids.next()));
    private final WatchService service;
    private Map<String, Object> identity = Map.of();
    private boolean closed;

    private Notifications(Path project) throws IOException {
        this.project = project;
        this.service = project.getFileSystem().newWatchService();
    }

    /** Returns null where notifications cannot be had or relied on. */
    static @Nullable Notifications open(Path project) {
        if (!System.getProperty("os.name").equals("Linux") || !INSTANCES.tryAcquire()) {
            return null;
        }
        try {
            if (LOCAL.contains(Files.getFileStore(project).type())) {
                return new Notifications(project);
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot watch the project, so it is scanned in full", e);
        }
        INSTANCES.release();
        return null;
    }

    /** Returns what may have changed since the last call. {@code known} is what the scan after that call found. */
    Suspects since(Node known) {
        if (closed) {
            return Suspects.all();
        }
        try {
            Suspects suspects = new Suspects();
            Map<String, Object> now = Files.readAttributes(project, "unix:dev,ino");
            if (!now.equals(identity) || !collect(suspects)) {
                identity = now;
                forget(root);
            }
            follow(root, known, suspects);
            return suspects;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot watch the project any longer, so it is scanned in full", e);
        }
        close();
        return Suspects.all();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (service) {
                PrivateFiles.deleteTree(markers);
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "Cannot clean up after watching the project", e);
            } finally {
                INSTANCES.release();
            }
        }
    }

    /** Takes all events up to this moment, and returns false if some were lost. */
    private boolean collect(Suspects suspects) throws IOException, InterruptedException {
        WatchKey markerKey = PrivateFiles.createFolders(markers).register(service, ENTRY_CREATE);
        Path marker = Path.of(Ids.next());
        Files.delete(Files.createFile(markers.resolve(marker)));
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        boolean arrived = false;
        while (System.nanoTime() - deadline < 0) {
            WatchKey key = arrived ? service.poll() : service.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (key == null) {
                return arrived;
            }
            for (WatchEvent<?> event : key.pollEvents()) {
                if (!(event.context() instanceof Path name)) {
                    key.reset();
                    return false;
                }
                arrived |= key.equals(markerKey) && name.equals(marker);
                Folder folder = watched.get(key);
                if (folder != null) {
                    suspects.add(folder.path.resolve(name));
                    forget(folder.children.get(name.toString())); // the name may now be another folder's
                }
            }
            if (!key.reset()) {
                forget(watched.get(key));
            }
        }
        return false;
    }

    /** Watches the folders of a tree. One that was not watched until now is a suspect. */
    @SuppressWarnings("ReferenceEquality") // a scan reuses the very node in which nothing changed
    private void follow(Folder folder, Node node, Suspects suspects) throws IOException {
        if (folder.followed == node) {
            return;
        }
        if (folder.key == null) {
            suspects.add(folder.path);
            if (!watch(folder)) {
                forget(folder);
                return;
            }
        }
        folder.followed = node;
        for (Map.Entry<String, Node> child : node.children.entrySet()) {
            String name = child.getKey();
            if (child.getValue().version.is(Version.Kind.FOLDER)) {
                follow(folder.child(name), child.getValue(), suspects);
            } else {
                forget(folder.children.remove(name));
            }
        }
    }

    private boolean watch(Folder folder) throws IOException {
        Path path = project.resolve(folder.path);
        try {
            Map<String, Object> found = Files.readAttributes(path, "unix:dev,isDirectory", LinkOption.NOFOLLOW_LINKS);
            if (!found.equals(Map.of("dev", requireNonNull(identity.get("dev")), "isDirectory", true))) {
                return false;
            }
            WatchKey key = path.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
            folder.key = watched.putIfAbsent(key, folder) == null ? key : null; // else it is mounted twice
            return folder.key != null;
        } catch (NoSuchFileException | NotDirectoryException | AccessDeniedException e) {
            return false;
        }
    }

    /** Stops watching a folder and those below it, so that they are looked at afresh. */
    private void forget(@Nullable Folder folder) {
        if (folder == null) {
            return;
        }
        folder.children.values().forEach(this::forget);
        folder.children.clear();
        if (folder.key != null) {
            watched.remove(folder.key);
            folder.key.cancel();
            folder.key = null;
        }
        for (Folder above = folder; above != null; above = above.parent) {
            above.followed = null;
        }
    }

    private static final class Folder {
        final @Nullable Folder parent;
        final Path path;
        final Map<String, Folder> children = new HashMap<>();

        @Nullable
        WatchKey key;

        /** The tree all of whose folders are watched, if there is one. */
        @Nullable
        Node followed;

        Folder(@Nullable Folder parent, Path path) {
            this.parent = parent;
            this.path = path;
        }

        Folder child(String name) {
            return children.computeIfAbsent(name, added -> new Folder(this, path.resolve(name)));
        }
    }
}
