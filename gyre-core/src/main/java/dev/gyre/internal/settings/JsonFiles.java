package dev.gyre.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.gyre.error.GyreException;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and changes configuration files that hold one JSON object. Failures name the file and the line. */
public final class JsonFiles {
    private static final int MAX_BYTES = 64 * 1024 * 1024;

    /** File locks belong to the process, so its threads take turns before they ask for one. */
    private static final ReentrantLock WRITING = new ReentrantLock();

    private JsonFiles() {}

    /** Reads a file. One that is missing or blank gives an empty object. */
    public static ObjectNode read(Path file) {
        return parse(text(file), file.toString());
    }

    /** Parses text that came from the place with this name. A repeated key is refused, as it would hide a value. */
    public static ObjectNode parse(String text, String name) {
        if (text.isBlank()) {
            return Json.object();
        }
        try {
            JsonNode json = Json.parseWithoutDuplicates(text);
            if (json instanceof ObjectNode object) {
                return object;
            }
            throw new GyreException(name + ", line 1: expected a JSON object in braces.");
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String place = at == null ? "" : ", line " + at.getLineNr() + ", column " + at.getColumnNr();
            String cause = e.getOriginalMessage().replaceFirst("(?s) \\((start marker|for \\w+ starting) at.*", "");
            throw new GyreException(name + place + ": not valid JSON. " + cause, e);
        }
    }

    /**
     * Changes one of Gyre's own files, creating it if need be. Writers in any process take turns, a crash leaves the
     * old content or the new, and a file that cannot be parsed is left as it is.
     */
    public static void update(Path file, Consumer<ObjectNode> change) {
        WRITING.lock();
        try {
            Path folder = PrivateFiles.createFolders(
                    requireNonNull(file.toAbsolutePath().getParent()));
            Path lockFile = folder.resolve("." + file.getFileName() + ".lock");
            try (FileChannel turn = FileChannel.open(
                    lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
                turn.lock();
                ObjectNode json = read(file);
                change.accept(json);
                replace(Files.exists(file) ? file.toRealPath() : file, json.toPrettyString() + "\n");
            }
        } catch (IOException e) {
            throw new GyreException("Cannot write " + file + ": " + Texts.describe(e), e);
        } finally {
            WRITING.unlock();
        }
    }

    private static void replace(Path file, String content) throws IOException {
        Path draft = Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".gyre", ".tmp");
        try {
            Files.writeString(draft, content, StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
            if (Files.exists(file)) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Returns the text of a file, which is empty if the file is missing. */
    static String text(Path file) {
        if (!Files.exists(file)) {
            return "";
        }
        try {
            if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
                throw new GyreException("Cannot read " + file + ": it is not a regular file of at most 64 MB.");
            }
            return Texts.ofFile(Files.readAllBytes(file));
        } catch (IOException e) {
            throw new GyreException("Cannot read " + file + ": " + Texts.describe(e), e);
        }
    }

    /** Finds the line of the value that a JSON pointer names. */
    static int lineOf(String json, String pointer) {
        try (JsonParser parser = Json.parser(json)) {
            while (parser.nextToken() != null) {
                if (parser.streamReadContext().pathAsPointer().toString().equals(pointer)) {
                    return parser.currentTokenLocation().getLineNr();
                }
            }
            return 1;
        }
    }
}
