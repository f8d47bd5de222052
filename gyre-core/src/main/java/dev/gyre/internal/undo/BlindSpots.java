package dev.gyre.internal.undo;

import dev.gyre.tool.Access;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;

/** Names what a command may have changed where scans of the project do not look. */
final class BlindSpots {
    private static final int MAX_PATHS = 32;
    private static final String WORD_BREAKS = " \t\n;&|<>()'\"=";

    private final ProjectFiles files;
    private final Access.Command command;
    private final Map<Path, String> outside = new HashMap<>();

    /** Notes the state of the paths outside the project that a command spells out, before it runs. */
    BlindSpots(ProjectFiles files, Access.Command command) {
        this.files = files;
        this.command = command;
        StringTokenizer words = new StringTokenizer(command.command(), WORD_BREAKS);
        while (words.hasMoreTokens() && outside.size() < MAX_PATHS) {
            String word = words.nextToken();
            if ((word.startsWith("/") && !word.startsWith("/dev/"))
                    || word.startsWith("../")
                    || word.startsWith("~/")) {
                watch(word);
            }
        }
    }

    private void watch(String word) {
        try {
            Path path = (word.startsWith("~")
                            ? files.workspace().resolve(word)
                            : command.folder().resolve(word))
                    .normalize();
            if (!path.startsWith(files.root())) {
                outside.put(path, stateOf(path));
            }
        } catch (InvalidPathException notAPath) {
            // The word only looked like one.
        }
    }

    /** Is called once the command has returned. */
    List<Change> found() {
        List<Change> found = new ArrayList<>();
        for (Map.Entry<Path, String> watched : outside.entrySet()) {
            if (!stateOf(watched.getKey()).equals(watched.getValue())) {
                found.add(Change.notCovered(watched.getKey().toString(), ProjectFiles.OUTSIDE));
            }
        }
        if (!command.folder().startsWith(files.root())) {
            found.add(Change.notCovered(command.folder().toString(), ProjectFiles.OUTSIDE));
        } else if (command.background()) {
            found.add(Change.notCovered(
                    files.nameOf(command.folder()),
                    Version.unknown("what a background command changed between calls")));
        }
        return found;
    }

    private static String stateOf(Path path) {
        try {
            Stat stat = Stat.of(path);
            return stat == null ? "" : String.join(" ", Long.toString(stat.changedNanos()), Long.toString(stat.size()));
        } catch (IOException e) {
            return "";
        }
    }
}
