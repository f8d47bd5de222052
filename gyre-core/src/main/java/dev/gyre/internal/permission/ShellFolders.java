package dev.gyre.internal.permission;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.file.Wildcard;
import dev.gyre.internal.permission.shell.Script.Command;
import dev.gyre.internal.permission.shell.Word;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folders in which a script may be when it reaches a command. A {@code cd} can fail or be undone by the end of a
 * subshell, so it usually adds a possibility and removes none, and a path must be acceptable from each.
 */
final class ShellFolders {
    private static final int MAX_FOLDERS = 32;
    private static final int MAX_MATCHES = 5_000;
    private static final Pattern BRACKETS = Pattern.compile("\\[[!^]?+\\]?+[^\\[\\]]*\\]");

    private final Path home;
    private Set<Path> possible;
    private boolean lost;

    ShellFolders(Path start, Path home) {
        this.possible = Set.of(start);
        this.home = home;
    }

    Set<Path> possible() {
        return possible;
    }

    /** Whether the script may also be somewhere that is not among the {@link #possible} folders. */
    boolean lost() {
        return lost;
    }

    /** Follows {@code cd}, {@code pushd} or {@code popd}, and returns where it may lead. */
    Set<Path> change(Command command, boolean certain) {
        List<Word> arguments = command.arguments();
        boolean toHome = arguments.isEmpty() && command.program().equals("cd");
        Word target = arguments.size() == 1 ? atHome(arguments.getFirst()) : Word.literal(home.toString());
        Set<Path> reached = new LinkedHashSet<>();
        if ((arguments.size() != 1 && !toHome)
                || !target.isLiteral()
                || target.text().matches("[-+].*")) {
            lost = true;
            return reached;
        }
        for (Path folder : possible) {
            reached.addAll(Target.of(folder.resolve(target.text())).names());
        }
        Set<Path> next = new LinkedHashSet<>(certain ? Set.of() : possible);
        next.addAll(reached);
        lost |= next.size() > MAX_FOLDERS;
        possible = next.size() > MAX_FOLDERS ? possible : next;
        return reached;
    }

    /** Expands {@code ~} and patterns as the shell would there. A pattern that cannot be expanded stays as it is. */
    List<Word> expand(List<Word> words, Path folder) {
        List<Word> expanded = new ArrayList<>();
        for (Word typed : words) {
            Word word = atHome(typed);
            List<String> matches = word.kind() == Word.Kind.GLOB ? matches(word.text(), folder) : null;
            if (matches == null) {
                expanded.add(word);
                continue;
            }
            for (String match : matches) {
                expanded.add(Word.literal(match));
            }
            if (matches.isEmpty() || word.text().contains("[")) {
                expanded.add(Word.literal(word.text()));
            }
        }
        return expanded;
    }

    private Word atHome(Word word) {
        if (!word.source().equals("~") && !word.source().startsWith("~/")) {
            return word;
        }
        return new Word(word.source(), home + word.text().substring(1), word.kind(), "");
    }

    /** Returns what a pattern may match, taking brackets for any character, or null if that is too much to list. */
    private static @Nullable List<String> matches(String pattern, Path folder) {
        List<String> paths = List.of("");
        String[] names = pattern.split("/", -1);
        for (int i = 0; i < names.length; i++) {
            String name = BRACKETS.matcher(names[i]).replaceAll("?");
            if (name.contains("[") || name.contains("\\")) {
                return null;
            }
            List<String> longer = new ArrayList<>();
            for (String path : paths) {
                for (String entry : entries(folder.resolve(path), name)) {
                    longer.add(path + entry + (i + 1 < names.length ? "/" : ""));
                }
                if (longer.size() > MAX_MATCHES) {
                    return null;
                }
            }
            paths = longer;
        }
        return paths.stream()
                .filter(path -> Files.exists(folder.resolve(path), LinkOption.NOFOLLOW_LINKS))
                .sorted()
                .toList();
    }

    private static List<String> entries(Path folder, String pattern) {
        if (PathPattern.isLiteral(pattern)) {
            return List.of(pattern);
        }
        String[] listed = requireNonNullElse(folder.toFile().list(), new String[0]);
        return Stream.concat(Stream.of(".", ".."), Stream.of(listed))
                .filter(name -> !name.startsWith(".") || pattern.startsWith("."))
                .filter(name -> Wildcard.FILE_NAME.matches(pattern, name))
                .toList();
    }
}
