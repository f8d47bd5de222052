package dev.gyre.cli.command;

import dev.gyre.cli.io.ControlCharacters;
import dev.gyre.cli.io.Invocation;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Names;
import dev.gyre.internal.support.Texts;
import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.FileChange;
import dev.gyre.undo.Omission;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Prints what is stored for people. None of it can steer the terminal. */
final class SessionPrinter {
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    private final Invocation invocation;

    SessionPrinter(Invocation invocation) {
        this.invocation = invocation;
    }

    void line(String text) {
        invocation.out().println(ControlCharacters.shown(text));
    }

    void text(String text) {
        invocation.out().print(ControlCharacters.shown(text));
    }

    void json(JsonNode json) {
        invocation.out().println(Json.write(json));
    }

    void checkpoints(List<Checkpoint> checkpoints) {
        for (int i = 0; i < checkpoints.size(); i++) {
            checkpoint(i + 1, checkpoints.get(i));
        }
    }

    void checkpoint(int number, Checkpoint checkpoint) {
        line(number + "  " + time(checkpoint.time()) + "  " + checkpoint.messageId() + "  "
                + (checkpoint.undone() ? "(undone) " : "") + checkpoint.prompt());
    }

    void files(Path project, List<FileChange> changes, boolean withDiffs) {
        for (FileChange change : changes) {
            line("  " + Names.of(change.kind()) + " " + name(project, change.path()) + "  +" + change.insertions()
                    + " -" + change.deletions() + (change.inferred() ? "  (inferred)" : ""));
        }
        if (withDiffs) {
            changes.forEach(change -> text(change.diff()));
        }
    }

    void omissions(String label, Path project, List<Omission> omissions) {
        omissions.forEach(
                omission -> line("  " + label + " " + name(project, omission.path()) + ": " + omission.reason()));
    }

    static String time(Instant time) {
        return MINUTE.format(time.atZone(ZoneId.systemDefault()));
    }

    private static String name(Path project, Path path) {
        return Texts.relative(path.toString(), project);
    }
}
