package dev.gyre.internal.tool.file;

import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.tool.Input;
import dev.gyre.tool.ToolException;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.OptionalLong;

/**
 * The file that a call names.
 *
 * @param path absolute, as it was given
 * @param real where it led when the call was prepared, and so what was permitted
 * @param name how results speak of it
 */
record Target(Path path, Path real, String name) {
    static Target of(Input input, Workspace workspace) {
        String given = input.text("file_path");
        if (given.isBlank() || given.indexOf(0) >= 0) {
            throw Input.invalid("file_path", "must be a path");
        }
        Path path = workspace.resolve(given);
        Path folder = workspace.folder();
        boolean inside = path.startsWith(folder) && !path.equals(folder);
        return new Target(
                path,
                RealPaths.of(path),
                inside
                        ? path.subpath(folder.getNameCount(), path.getNameCount())
                                .toString()
                        : given);
    }

    /** Returns the size, or nothing if there is no such file. Refuses whatever is not a regular file. */
    OptionalLong size() throws IOException {
        if (!RealPaths.of(path).equals(real)) {
            throw new ToolException(name + " leads to another file than when the call was made. Call again.");
        }
        BasicFileAttributes attributes;
        try {
            attributes = Files.readAttributes(real, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return OptionalLong.empty();
        }
        if (attributes.isDirectory()) {
            throw new ToolException(name + " is a folder. Glob lists its files.");
        }
        if (!attributes.isRegularFile()) {
            throw new ToolException(name + " is a pipe, socket or device, not a regular file.");
        }
        return OptionalLong.of(attributes.size());
    }

    ToolException missing() {
        return new ToolException(name + " does not exist.");
    }
}
