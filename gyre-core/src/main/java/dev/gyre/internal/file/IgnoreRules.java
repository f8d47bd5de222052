package dev.gyre.internal.file;

import dev.gyre.internal.support.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The rules of git's ignore files that hold in one folder. Immutable: a folder's rules extend its parent's. */
public final class IgnoreRules {
    public static final IgnoreRules NONE = new IgnoreRules(List.of());

    private static final long MAX_FILE_BYTES = 1024 * 1024;

    /** {@code depth} is the number of names in the path of the folder that the rule is relative to. */
    private record Rule(Glob glob, int depth, boolean foldersOnly, boolean ignores) {}

    private final List<Rule> rules;

    private IgnoreRules(List<Rule> rules) {
        this.rules = rules;
    }

    /** Returns the rules that the folders above this one, up to the top of its repository, lay down. */
    public static IgnoreRules above(Path folder) {
        Deque<Path> parents = new ArrayDeque<>();
        Path top = folder;
        while (!isRepository(top)) {
            top = top.getParent();
            if (top == null) {
                return NONE;
            }
            parents.addFirst(top);
        }
        IgnoreRules rules = NONE;
        for (Path parent : parents) {
            rules = rules.enter(parent, isRepository(parent));
        }
        return rules;
    }

    /** Adds a folder's own rules. A nested repository starts afresh. */
    public IgnoreRules enter(Path folder, boolean isRepository) {
        IgnoreRules outer = isRepository ? NONE.with(folder, ".git/info/exclude") : this;
        return outer.with(folder, ".gitignore");
    }

    /** Takes all the names of an absolute path. The last rule that matches decides. */
    public boolean ignores(List<String> names, boolean isFolder) {

        for (int i = rules.size() - 1; i >= 0; i--) {
            Rule rule = rules.get(i);
            if ((isFolder || !rule.foldersOnly()) && rule.glob().matches(names, rule.depth())) {

                return rule.ignores();
            }
        }
        return false;
    }

    private static boolean isRepository(Path folder) {
        return Files.exists(folder.resolve(".git"));
    }

    private IgnoreRules with(Path folder, String name) {
        Path file = folder.resolve(name);
        List<Rule> more = new ArrayList<>(rules);
        try {
            if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || Files.size(file) > MAX_FILE_BYTES) {
                return this;
            }
            Texts.ofFile(Files.readAllBytes(file))
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(line -> more.add(parse(line, folder.getNameCount())));
        } catch (IOException unreadable) {
            return this; // as git does: the walk then shows more, never less
        }
        return new IgnoreRules(more);
    }

    private static Rule parse(String line, int depth) {
        String pattern = line.stripTrailing();
        if (pattern.endsWith("\\") && pattern.length() < line.length()) {
            pattern += " ";
        }
        boolean negated = pattern.startsWith("!");
        boolean foldersOnly = pattern.endsWith("/");
        String glob = pattern.substring(negated ? 1 : 0, pattern.length() - (foldersOnly ? 1 : 0));
        return new Rule(Glob.floating(glob), depth, foldersOnly, !negated);
    }
}
