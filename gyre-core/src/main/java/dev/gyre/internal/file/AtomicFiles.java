package dev.gyre.internal.file;

import static java.util.Objects.requireNonNull;

import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Gives a file new content so that a process that dies on the way leaves the old content or the new. */
public final class AtomicFiles {
    private static final String IDENTITY = "unix:mode,uid,gid,nlink,isRegularFile";

    private AtomicFiles() {}

    /**
     * Creates or replaces the file that {@code path} leads to, and any missing folders above it. Its mode, owner,
     * extended attributes and links are kept.
     *
     * <p>A finished copy is renamed over the file. Where that would part it from its hard links or its owner, the file
     * is written in place, and its old content waits beside it, as {@code .gyre-*.old}, until that has succeeded.
     */
    public static void replace(Path path, byte[] content) throws IOException {
        Path file = RealPaths.of(path);
        String stem = ".gyre-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path draft = file.resolveSibling(stem + ".tmp");
        try {
            if (!Files.exists(file)) {
                Files.createDirectories(requireNonNull(file.getParent()));
                Files.write(draft, content, StandardOpenOption.CREATE_NEW);
            } else if (!draftLike(file, draft, content)) {
                overwrite(file, Files.move(draft, file.resolveSibling(stem + ".old")), content);
                return;
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException e) {
            draft.toFile().delete();
            throw e;
        }
    }

    /** Copies the file and, only if the copy can stand in for it, gives the copy the new content. */
    private static boolean draftLike(Path file, Path draft, byte[] content) throws IOException {
        Map<String, Object> identity = Files.readAttributes(file, IDENTITY);
        if (!Boolean.TRUE.equals(identity.get("isRegularFile"))) {
            throw new FileSystemException(file.toString(), null, "Not a regular file");
        }
        Files.copy(file, draft, StandardCopyOption.COPY_ATTRIBUTES);
        if (!identity.equals(Files.readAttributes(draft, IDENTITY))) {
            return false;
        }
        draft.toFile().setWritable(true);
        write(draft, content, false);
        Files.setAttribute(draft, "unix:mode", identity.get("mode")); // writing clears the set-id bits
        return true;
    }

    private static void overwrite(Path file, Path saved, byte[] content) throws IOException {
        try {
            try (FileChannel channel = FileChannel.open(saved)) {
                channel.force(true);
            }
            write(file, content, true);
        } catch (IOException e) {
            throw new IOException(Texts.describe(e) + ". The old content is saved in " + saved, e);
        }
        Files.delete(saved);
    }

    /** Uses no channel, since an interrupt would close that half-way. */
    private static void write(Path file, byte[] content, boolean sync) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(content);
            out.setLength(content.length);
            if (sync) {
                out.getFD().sync();
            }
        }
    }
}
