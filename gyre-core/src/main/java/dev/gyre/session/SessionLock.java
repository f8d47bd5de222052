package dev.gyre.session;

import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.store.StoreRules;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The hold on a session folder, which the system releases when its process dies.
 *
 * <p>A POSIX lock belongs to the process, and closing <em>any</em> descriptor of the file releases it. So the lock has
 * a file of its own that nothing reads, and holds within this JVM are settled before that file is opened. That takes a
 * static set: two stores on one folder share the process's locks whether they know of each other or not.
 */
final class SessionLock implements Closeable {
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private SessionLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Takes the hold without waiting, or fails if anyone has it. */
    static SessionLock acquire(String id, Path sessionFolder) throws IOException {
        Path file = sessionFolder.toRealPath().resolve("lock");
        if (!HELD_HERE.add(file)) {
            throw StoreRules.held(id);
        }
        try {
            return new SessionLock(file, lock(id, file));
        } catch (IOException | RuntimeException e) {
            HELD_HERE.remove(file);
            throw e;
        }
    }

    private static FileChannel lock(String id, Path file) throws IOException {
        FileChannel channel = FileChannel.open(
                file, Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE), PrivateFiles.FILE_MODE);
        try {
            if (channel.tryLock() == null) { // never blocks, so an interrupt does not close the channel
                throw StoreRules.held(id);
            }
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        if (channel.isOpen()) {
            try {
                channel.close();
            } finally {
                HELD_HERE.remove(file);
            }
        }
    }
}
