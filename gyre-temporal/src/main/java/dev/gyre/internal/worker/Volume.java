package dev.gyre.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.error.GyreException;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The files below a worker's root. Two workers have the same {@code id} if they see the same marker at the same path;
 * the path counts because a history is full of absolute paths.
 */
public record Volume(Path root, String id) {
    private static final String MARKER = ".gyre-workspace";

    public static Volume at(Path folder) {
        try {
            Path root = folder.toRealPath();
            Path marker = root.resolve(MARKER);
            if (PrivateFiles.list(marker).isEmpty()) {
                mark(marker);
            }
            String identity = Collections.min(PrivateFiles.list(marker)).toString();
            return new Volume(
                    root, UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString());
        } catch (IOException e) {
            throw new GyreException("Cannot use " + folder + " as the workspace root: " + Texts.describe(e), e);
        }
    }

    /** Returns the real path of a project, which neither {@code ..} nor a link can lead out of the root. */
    Path project(String folder) {
        try {
            Path real = root.resolve(folder).toRealPath();
            if (real.startsWith(root) && Files.isDirectory(real)) {
                return real;
            }
        } catch (IOException | InvalidPathException e) {
            throw notHere(folder, e);
        }
        throw notHere(folder, null);
    }

    private static GyreException notHere(String folder, @Nullable Exception cause) {
        return new GyreException("'" + folder + "' is not a folder within the worker's workspace root.", cause);
    }

    /** Renaming a folder fails if the target has content, so of workers that start at once only one succeeds. */
    private static void mark(Path marker) throws IOException {
        String name = UUID.randomUUID().toString();
        Path draft = Files.createDirectory(marker.resolveSibling(MARKER + "-" + name));
        try {
            Files.createFile(draft.resolve(name));
            Files.move(draft, marker, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            PrivateFiles.deleteTree(draft);
            if (PrivateFiles.list(marker).isEmpty()) {
                throw e;
            }
        }
    }
}
