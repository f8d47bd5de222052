package dev.gyre.session;

import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.store.StoreRules;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;

/**
 * Appends to a journal, one write for each record, so that the system has it when the call returns. It uses a
 * {@code RandomAccessFile} because an interrupt closes a channel, and an interrupted turn still has records to write.
 */
final class JournalFile implements SessionWriter {
    private static final long UNCOUNTED = -1;

    private final String id;
    private final Path path;
    private final SessionLock lock;
    private final RandomAccessFile file;
    private List<Path> unsynced;
    private long length;
    private long records;
    private boolean torn;
    private boolean closed;

    /**
     * Opens a journal, and takes over its lock.
     *
     * @param unsynced the new files and folders without which the journal would not be found after a loss of power
     */
    JournalFile(String id, Path path, SessionLock lock, List<Path> unsynced) throws IOException {
        this.id = id;
        this.path = path;
        this.lock = lock;
        this.unsynced = unsynced;
        this.file = new RandomAccessFile(path.toFile(), "rw");
        findEnd();
    }

    private void findEnd() throws IOException {
        length = file.length();
        records = length == 0 ? 0 : UNCOUNTED;
        file.seek(Math.max(0, length - 1));
        torn = length > 0 && file.read() != '\n';
    }

    @Override
    public long position() {
        try {
            if (records == UNCOUNTED) {
                records = JsonLines.read(path, Long.MAX_VALUE, (position, record) -> true);
            }
            return records;
        } catch (IOException e) {
            throw StoreRules.failed("read " + path, e);
        }
    }

    @Override
    public void append(byte[] record) {
        if (closed) {
            throw StoreRules.released(id);
        }
        StoreRules.checkRecord(record);
        int start = torn ? 1 : 0; // a torn line gets its line end first, or it would swallow this record
        byte[] line = new byte[start + record.length + 1];
        line[0] = '\n';
        System.arraycopy(record, 0, line, start, record.length);
        line[line.length - 1] = '\n';
        try {
            file.write(line);
        } catch (IOException e) {
            dropPartialWrite(e);
            throw StoreRules.failed("save the conversation to " + path, e);
        }
        length += line.length;
        records += records == UNCOUNTED ? 0 : 1;
        torn = false;
    }

    private void dropPartialWrite(IOException failure) {
        try {
            file.setLength(length);
            findEnd();
        } catch (IOException e) {
            failure.addSuppressed(e);
            torn = true;
            records = UNCOUNTED;
        }
    }

    @Override
    public void sync() {
        try {
            file.getFD().sync();
            for (Path created : unsynced) {
                PrivateFiles.sync(created);
            }
            unsynced = List.of();
        } catch (IOException e) {
            throw StoreRules.failed("sync " + path, e);
        }
    }

    @Override
    public void close() {
        closed = true;
        try (lock) {
            file.close();
        } catch (IOException e) {
            throw StoreRules.failed("close " + path, e);
        }
    }
}
