package dev.gyre.internal.command;

import static java.util.stream.Collectors.joining;

import dev.gyre.error.GyreException;
import dev.gyre.extension.Command;
import dev.gyre.internal.support.Names;
import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.FileRewind;
import dev.gyre.undo.Rewind;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** {@code /rewind} and {@code /diff}. */
final class UndoCommands {
    private final CommandHost host;

    private UndoCommands(CommandHost host) {
        this.host = host;
    }

    static List<Command> of(CommandHost host) {
        UndoCommands commands = new UndoCommands(host);
        return List.of(
                BuiltInCommands.local(
                        "rewind",
                        "List the checkpoints, or go back to before one",
                        "[number [files|conversation]]",
                        false,
                        commands::rewind),
                BuiltInCommands.local(
                        "diff",
                        "Show what has been changed in this conversation",
                        "",
                        false,
                        arguments -> commands.diff()));
    }

    private String rewind(String arguments) {
        List<Checkpoint> checkpoints = host.checkpoints().checkpoints().stream()
                .filter(checkpoint -> !checkpoint.undone())
                .toList();
        if (checkpoints.isEmpty()) {
            return "There is nothing to rewind.";
        } else if (arguments.isBlank()) {
            return IntStream.range(0, checkpoints.size())
                    .mapToObj(i -> "%3d  %s".formatted(i + 1, checkpoints.get(i).prompt()))
                    .collect(joining("\n"));
        }
        String[] words = arguments.strip().split("\\s+", 2);
        int number = words[0].matches("\\d{1,9}") ? Integer.parseInt(words[0]) : 0;
        if (number < 1 || number > checkpoints.size()) {
            throw new GyreException("Give a number from 1 to " + checkpoints.size() + ". /rewind lists them.");
        }
        Checkpoint target = checkpoints.get(number - 1);
        Rewind.Scope scope =
                words.length == 1 ? Rewind.Scope.BOTH : Names.parse(Rewind.Scope.class, words[1], "thing to rewind");
        FileRewind files = host.checkpoints()
                .rewind(
                        new Rewind(target.messageId(), scope, false, false),
                        host.scope().journal());
        StringJoiner report = new StringJoiner("\n").add("Rewound to before: " + target.prompt());
        files.filesChanged().forEach(file -> report.add("Restored " + file));
        files.conflicts().forEach(kept -> report.add("Kept " + kept.path() + ": " + kept.reason()));
        files.notCovered().forEach(other -> report.add("Not covered: " + other.path() + ": " + other.reason()));
        return report.toString();
    }

    private String diff() {
        String diff = host.checkpoints().changes().stream()
                .filter(turn -> !turn.files().isEmpty())
                .map(turn -> "# " + turn.checkpoint().prompt() + " (" + turn.summary() + ")\n" + turn.diff())
                .collect(joining("\n"));
        return diff.isEmpty() ? "No file has been changed." : diff;
    }
}
