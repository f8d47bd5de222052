package dev.gyre.internal.permission;

import dev.gyre.internal.file.RealPaths;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Even {@code git status} runs the programs that a repository's configuration names. A clone brings no configuration,
 * but an archive does, and so does a bare repository committed inside another.
 */
final class GitFolder {
    private static final int MAX_BYTES = 1024 * 1024;
    private static final Pattern RUNS_PROGRAM = Pattern.compile("(?im)\\[\\s*(include|filter|diff|gpg|pager|submodule)"
            + "|(^|\\])\\s*(fsmonitor|hookspath|worktree|worktreeconfig|promisor|partialclone)\\b");

    private GitFolder() {}

    /** Whether git, asked a question in this folder, runs nothing that an untrusted project chose. */
    static boolean isInert(Path start, Settings settings) {
        for (Path folder = RealPaths.orItself(start); folder != null; folder = folder.getParent()) {
            Path git = folder.resolve(".git");
            if (Files.exists(folder.resolve("HEAD"))) {
                return false;
            } else if (Files.exists(git)) {
                return isPlain(git) || settings.projectTrusted();
            }
        }
        return true;
    }

    /** Whether writing this file could turn its folder into a repository. */
    static boolean isHead(Target file) {
        return String.valueOf(file.real().getFirst().getFileName()).equalsIgnoreCase("HEAD");
    }

    private static boolean isPlain(Path dotGit) {
        try {
            Path git = dotGit;
            if (!Files.isDirectory(git)) {
                git = dotGit.resolveSibling(
                        text(dotGit).replaceFirst("^gitdir:", "").strip());
            }
            Path common = git.resolve(text(git.resolve("commondir")).strip());
            return !RUNS_PROGRAM.matcher(text(common.resolve("config"))).find()
                    && !Files.exists(common.resolve("hooks/post-index-change"));
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }

    private static String text(Path file) throws IOException {
        if (!Files.exists(file)) {
            return "";
        }
        if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
            throw new IOException(file + " is not a small regular file");
        }
        return Texts.ofFile(Files.readAllBytes(file));
    }
}
