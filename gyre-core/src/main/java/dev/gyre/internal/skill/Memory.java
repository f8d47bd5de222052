package dev.gyre.internal.skill;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.error.GyreException;
import dev.gyre.event.Event;
import dev.gyre.extension.Advice;
import dev.gyre.extension.Call;
import dev.gyre.extension.Extension;
import dev.gyre.extension.ExtensionContext;
import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.permission.PermissionMode;
import dev.gyre.tool.Access;
import dev.gyre.workspace.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the model of the folder in which it keeps notes between conversations, and lets it use that unasked. */
public final class Memory implements Extension {
    private static final String INDEX = "MEMORY.md";
    private static final int MAX_INDEX_BYTES = 25_000;
    private static final int MAX_INDEX_LINES = 200;
    private static final String EXPLANATION = """
            # Memory
            Your memory folder lasts between conversations. Use Write and Edit to keep there what a later one will need and \
            could not find in the project: the user's preferences, their corrections, and decisions with their reasons. Never store secrets.
            Use a short Markdown file for each topic, and list each in one line of MEMORY.md. Read a file when its topic comes up. \
            Notes age: check one before you rely on it, and correct it if it is wrong.
            """;

    private final ExtensionContext context;
    private final @Nullable Path folder;

    /** Does nothing unless the setting {@code autoMemoryDirectory} names a folder. */
    public Memory(ExtensionContext context) {
        this.context = context;
        String setting = requireNonNullElse(Json.text(context.settings(), "autoMemoryDirectory"), "")
                .strip();
        boolean on = !setting.isEmpty()
                && context.settings().path("autoMemoryEnabled").asBoolean(true);
        this.folder = on ? checked(context.workspace(), setting) : null;
    }

    @Override
    public Optional<String> instructions() {
        return folder == null
                ? Optional.empty()
                : Optional.of(EXPLANATION + "The folder is " + folder + ". Its " + index(folder));
    }

    @Override
    public Advice beforeCall(Call call) {
        if (folder == null) {
            return Advice.NONE;
        }
        boolean isNote = (call.access() instanceof Access.Read read
                        && RealPaths.of(read.path()).startsWith(folder))
                || (call.access() instanceof Access.Write write
                        && context.permissionMode() != PermissionMode.PLAN
                        && isNote(RealPaths.of(write.path()), folder));
        return isNote ? Advice.of(Advice.Ruling.ALLOW, "It is in the memory folder.") : Advice.NONE;
    }

    private static boolean isNote(Path file, Path folder) {
        return file.startsWith(folder) && file.toString().endsWith(".md");
    }

    private static Path checked(Workspace workspace, String setting) {
        Path folder = RealPaths.of(workspace.resolve(setting));
        if (workspace.folder().startsWith(folder)
                || RealPaths.of(workspace.home()).startsWith(folder)) {
            throw new GyreException("autoMemoryDirectory must be a folder of its own, but " + folder
                    + " holds the project or the home folder.");
        }
        return folder;
    }

    private String index(Path memory) {
        Path file = memory.resolve(INDEX);
        if (!Files.isRegularFile(file) || !RealPaths.of(file).startsWith(memory)) {
            return INDEX + " does not exist yet.";
        }
        try (InputStream in = Files.newInputStream(file)) {
            List<String> lines =
                    Texts.ofFile(in.readNBytes(MAX_INDEX_BYTES)).lines().toList();
            boolean whole = in.read() < 0 && lines.size() <= MAX_INDEX_LINES;
            return (whole ? INDEX + " now reads:\n" : INDEX + " is too long, so shorten it. It begins:\n")
                    + String.join("\n", lines.subList(0, Math.min(lines.size(), MAX_INDEX_LINES)));
        } catch (IOException e) {
            context.emit(new Event.Warning("memory", "Cannot read " + file + ": " + Texts.describe(e)));
            return INDEX + " cannot be read.";
        }
    }
}
