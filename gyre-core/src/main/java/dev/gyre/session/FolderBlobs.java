package dev.gyre.session;

import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.store.StoreRules;
import dev.gyre.internal.support.Ids;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Blobs as the files of one folder, which is made on first use. A file's time is that of its last use. */
final class FolderBlobs implements Blobs {
    private final Path folder;

    FolderBlobs(Path folder) {
        this.folder = folder;
    }

    @Override
    public void put(String name, InputStream content) {
        Path file = file(name);
        Path partial = folder.resolve("~".concat(Ids.next())); // no blob's name; pruning clears what a crash leaves
        try {
            PrivateFiles.createFolders(folder);
            try (OutputStream out =
                    new FileOutputStream(PrivateFiles.createFile(partial).toFile(), true)) {
                content.transferTo(out);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            partial.toFile().delete();
            throw StoreRules.failed("write " + file, e);
        }
    }

    @Override
    public Optional<InputStream> open(String name) {
        Path file = file(name);
        try {
            return Optional.of(new FileInputStream(file.toFile()));
        } catch (IOException e) {
            if (Files.notExists(file)) {
                return Optional.empty();
            }
            throw StoreRules.failed("read " + file, e);
        }
    }

    @Override
    public boolean touch(String name) {
        return file(name).toFile().setLastModified(System.currentTimeMillis());
    }

    @Override
    public void prune(Instant usedBefore, long maxBytes) {
        try {
            List<BlobUse<Path>> blobs = new ArrayList<>();
            for (Path file : PrivateFiles.list(folder)) {
                BasicFileAttributes attributes = PrivateFiles.attributes(file);
                if (attributes != null && !attributes.isDirectory()) {
                    blobs.add(new BlobUse<>(file, attributes.lastModifiedTime().toInstant(), attributes.size()));
                }
            }
            for (Path file : BlobUse.toPrune(blobs, usedBefore, maxBytes)) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw StoreRules.failed("prune " + folder, e);
        }
    }

    @Override
    public Optional<Path> folder() {
        try {
            return Optional.of(PrivateFiles.createFolders(folder).toRealPath());
        } catch (IOException e) {
            throw StoreRules.failed("create " + folder, e);
        }
    }

    private Path file(String name) {
        return folder.resolve(StoreRules.name(name));
    }
}
