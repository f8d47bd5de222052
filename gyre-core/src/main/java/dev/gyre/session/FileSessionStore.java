package dev.gyre.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.store.StoreRules;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Keeps sessions as JSON Lines files that only their owner can read. Any number of stores and processes may share a
 * folder. A hold ends when its writer closes or its process dies.
 *
 * <pre>
 * sessions/ID/journal.jsonl   the records
 * sessions/ID/project         the path of the project
 * sessions/ID/lock            locked by the writer
 * projects/KEY/ID             an empty file, so that listing one project passes over the others
 * outputs/ID/                 spilled output
 * checkpoints/                file content by hash
 * </pre>
 */
public final class FileSessionStore implements SessionStore {
    private static final String JOURNAL = "journal.jsonl";
    private static final String PROJECT = "project";

    private final Path home;

    /** Uses a folder, which is made when something is first stored. */
    public FileSessionStore(Path gyreHome) {
        this.home = gyreHome.toAbsolutePath();
    }

    /** Returns where a session's journal is, or will be. Reading it does not disturb its writer. */
    public Path journalFile(String id) {
        return sessionFolder(id).resolve(JOURNAL);
    }

    @Override
    public SessionWriter create(String id, Path folder) {
        Path session = sessionFolder(id);
        Path journal = session.resolve(JOURNAL);
        if (Files.exists(journal)) {
            throw StoreRules.taken(id);
        }
        try {
            SessionLock lock = SessionLock.acquire(id, PrivateFiles.createFolders(session));
            try {
                if (Files.exists(journal)) {
                    throw StoreRules.taken(id);
                }
                Path project = recreate(session.resolve(PROJECT));
                Files.writeString(project, folder.toString(), StandardOpenOption.APPEND);
                recreate(PrivateFiles.createFolders(index(folder)).resolve(id));
                PrivateFiles.createFile(journal); // last, as it is what makes the session exist
                return new JournalFile(id, journal, lock, List.of(project, session, sessions()));
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw StoreRules.failed("create a session in " + home, e);
        }
    }

    @Override
    public SessionWriter open(String id) {
        try {
            SessionLock lock = hold(id);
            try {
                return new JournalFile(id, existingJournal(id), lock, List.of());
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw StoreRules.failed("open session " + id, e);
        }
    }

    @Override
    public void read(String id, long from, RecordVisitor visitor) {
        try {
            JsonLines.read(existingJournal(id), from, visitor);
        } catch (IOException e) {
            throw StoreRules.failed("read session " + id, e);
        }
    }

    @Override
    public Optional<SessionInfo> find(String id) {
        try {
            return Optional.ofNullable(describe(id, null));
        } catch (IOException e) {
            throw StoreRules.failed("read session " + id, e);
        }
    }

    @Override
    public List<SessionInfo> list(@Nullable Path folder) {
        try {
            List<SessionInfo> found = new ArrayList<>();
            for (Path entry : PrivateFiles.list(folder == null ? sessions() : index(folder))) {
                SessionInfo session = describe(String.valueOf(entry.getFileName()), folder);
                if (session != null) {
                    found.add(session);
                }
            }
            found.sort(SessionInfo.NEWEST_FIRST);
            return Collections.unmodifiableList(found);
        } catch (IOException e) {
            throw StoreRules.failed("list the sessions in " + home, e);
        }
    }

    @Override
    public void delete(String id) {
        try {
            SessionLock lock = hold(id);
            try (lock) {
                Files.deleteIfExists(index(projectOf(id)).resolve(id));
                PrivateFiles.deleteTree(outputFolder(id));
                Files.deleteIfExists(journalFile(id));
                PrivateFiles.deleteTree(sessionFolder(id));
            }
        } catch (IOException e) {
            throw StoreRules.failed("delete session " + id, e);
        }
    }

    @Override
    public Blobs outputs(String id) {
        return new FolderBlobs(outputFolder(id));
    }

    @Override
    public Blobs contents() {
        return new FolderBlobs(home.resolve("checkpoints"));
    }

    private SessionLock hold(String id) throws IOException {
        existingJournal(id);
        return SessionLock.acquire(id, sessionFolder(id));
    }

    private Path existingJournal(String id) {
        if (!StoreRules.isName(id) || !Files.exists(journalFile(id))) {
            throw StoreRules.missing(id);
        }
        return journalFile(id);
    }

    private @Nullable SessionInfo describe(String id, @Nullable Path knownFolder) throws IOException {
        if (!StoreRules.isName(id) || !Files.exists(journalFile(id))) {
            return null;
        }
        BasicFileAttributes journal = PrivateFiles.attributes(journalFile(id));
        return journal == null
                ? null
                : new SessionInfo(
                        id,
                        knownFolder == null ? projectOf(id) : knownFolder,
                        journal.lastModifiedTime().toInstant(),
                        journal.size());
    }

    /** A journal that was copied in without its project file can still be listed and resumed. */
    private Path projectOf(String id) throws IOException {
        try {
            return Path.of(Files.readString(sessionFolder(id).resolve(PROJECT)));
        } catch (NoSuchFileException | CharacterCodingException | InvalidPathException unknown) {
            return Path.of("");
        }
    }

    /** Makes an empty file in the place of any that a crash left. */
    private static Path recreate(Path file) throws IOException {
        Files.deleteIfExists(file);
        return PrivateFiles.createFile(file);
    }

    /** The key is two cheap hashes side by side: loading a message digest would slow every start. */
    private Path index(Path folder) {
        String path = folder.toString();
        CRC32 crc = new CRC32();
        crc.update(path.getBytes(UTF_8));
        long key = crc.getValue() << Integer.SIZE | Integer.toUnsignedLong(path.hashCode());
        return home.resolve("projects").resolve(Long.toHexString(key));
    }

    private Path sessions() {
        return home.resolve("sessions");
    }

    private Path sessionFolder(String id) {
        return sessions().resolve(StoreRules.name(id));
    }

    private Path outputFolder(String id) {
        return home.resolve("outputs").resolve(StoreRules.name(id));
    }
}
