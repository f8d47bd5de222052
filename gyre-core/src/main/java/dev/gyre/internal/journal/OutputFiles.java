package dev.gyre.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.support.Ids;
import dev.gyre.session.Blobs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The files that hold output too long for the context. A path names its session and its blob, so it means the same on
 * any host: where the store is not a local folder, files are copied to it after each step and fetched back on demand.
 * Thread-safe.
 */
public final class OutputFiles implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(OutputFiles.class.getName());

    private final Journal journal;
    private final Path gyreHome;
    /** The local copies of a store that is not a folder, each with the size at which the store last got it. */
    private final Map<Path, Long> copies = new ConcurrentHashMap<>();

    public OutputFiles(Journal journal, Path gyreHome) {
        this.journal = journal;
        this.gyreHome = gyreHome;
    }

    /** Returns a path that is not in use, in a folder that exists. */
    public Path newFile() {
        Path folder = folderOf(journal.sessionId());
        Path file = folder.resolve(Ids.next().substring(24) + ".txt");
        try {
            PrivateFiles.createFolders(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (journal.store().outputs(journal.sessionId()).folder().isEmpty()) {
            copies.put(file, -1L);
        }
        return file;
    }

    /** Returns whether a real path is output of this session or of one that it was forked from, fetching it if need be. */
    public boolean offers(Path realPath) {
        String path = realPath.toString();
        for (String session : journal.conversation().lineage()) {
            if (path.contains(session) && RealPaths.of(folderOf(session)).equals(realPath.getParent())) {
                fetch(journal.store().outputs(session), realPath);
                return true;
            }
        }
        return false;
    }

    /** Gives the store the files that are new or have grown. */
    public void upload() {
        copies.replaceAll((file, uploaded) -> {
            long size = file.toFile().length();
            if (size != uploaded && Files.exists(file)) {
                try (InputStream content = Files.newInputStream(file)) {
                    journal.store()
                            .outputs(journal.sessionId())
                            .put(file.getFileName().toString(), content);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            return size;
        });
    }

    /** Deletes the local copies. */
    @Override
    public void close() {
        Set<Path> folders = new HashSet<>();
        for (Path file : copies.keySet()) {
            folders.add(file.getParent());
            delete(file);
        }
        folders.forEach(OutputFiles::delete);
    }

    private Path folderOf(String session) {
        return journal.store()
                .outputs(session)
                .folder()
                .orElseGet(() -> gyreHome.resolve("outputs").resolve(session));
    }

    private void fetch(Blobs blobs, Path file) {
        if (blobs.folder().isPresent() || Files.exists(file)) {
            return;
        }
        blobs.open(file.getFileName().toString()).ifPresent(content -> {
            try (content) {
                PrivateFiles.createFolders(requireNonNull(file.getParent()));
                copies.put(file, Files.copy(content, file, StandardCopyOption.REPLACE_EXISTING));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LOG.log(Level.DEBUG, () -> "Could not delete " + path, e);
        }
    }
}
