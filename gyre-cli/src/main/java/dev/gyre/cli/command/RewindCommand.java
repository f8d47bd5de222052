package dev.gyre.cli.command;

import dev.gyre.Gyre;
import dev.gyre.QueryEngine;
import dev.gyre.cli.io.Invocation;
import dev.gyre.internal.support.Names;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.session.SessionInfo;
import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.FileRewind;
import dev.gyre.undo.Omission;
import dev.gyre.undo.Rewind;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes a stored session back to a checkpoint. */
@Command(name = "rewind", description = "Undo a session's changes to files, its conversation, or both.")
public final class RewindCommand implements Callable<Integer> {
    private final Invocation invocation;
    private final SessionPrinter print;

    @Parameters(
            arity = "0..1",
            paramLabel = "CHECKPOINT",
            description = "The first user message to undo: its number, its id, or 'last'. Without it, they are listed.")
    @Nullable
    String checkpoint;

    @Option(names = "--session", paramLabel = "ID", description = "The session, in place of this folder's latest.")
    @Nullable
    String sessionId;

    @Option(names = "--files", description = "Only the files.")
    boolean files;

    @Option(names = "--conversation", description = "Only the conversation.")
    boolean conversation;

    @Option(
            names = {"--preview", "--dry-run"},
            description = "Change nothing.")
    boolean preview;

    @Option(names = "--diff", description = "Show each line that is restored.")
    boolean diff;

    @Option(names = "--force", description = "Restore conflicts too, and go on without files whose copy is missing.")
    boolean force;

    public RewindCommand(Invocation invocation) {
        this.invocation = invocation;
        this.print = new SessionPrinter(invocation);
    }

    @Override
    public Integer call() {
        try (Gyre gyre = invocation.gyre()) {
            SessionInfo session = SessionChoice.session(invocation, gyre.store(), sessionId);
            List<Checkpoint> checkpoints = gyre.sessions().show(session.id()).checkpoints();
            if (checkpoint == null) {
                print.checkpoints(checkpoints);
                return Invocation.SUCCESS;
            }
            Checkpoint target = SessionChoice.checkpoint(checkpoints, checkpoint);
            Rewind.Scope scope =
                    files == conversation ? Rewind.Scope.BOTH : files ? Rewind.Scope.FILES : Rewind.Scope.CONVERSATION;
            Path project = session.folder().isAbsolute() ? session.folder() : invocation.folder();
            try (QueryEngine engine = gyre.engine(project)
                    .bare()
                    .settingSources(SettingSource.values())
                    .trust(Trust.UNTRUSTED)
                    .resume(session.id())
                    .open()) {
                FileRewind result = engine.rewind(new Rewind(target.messageId(), scope, force, preview));
                String what = scope == Rewind.Scope.BOTH ? "files and conversation" : Names.of(scope);
                print.line((preview ? "Would rewind the " : "Rewound the ") + what + " to before: " + target.prompt());
                return report(project, result);
            }
        }
    }

    private int report(Path project, FileRewind result) {
        print.files(project, result.restored(), diff);
        print.omissions(force ? "conflict, forced" : "conflict, kept", project, result.conflicts());
        print.omissions(
                "missing",
                project,
                result.missing().stream()
                        .map(path -> new Omission(path, "its saved copy is gone"))
                        .toList());
        print.omissions("not covered", project, result.notCovered());
        boolean kept = !force && !result.conflicts().isEmpty();
        if (kept) {
            print.line(
                    "To restore the conflicts too, use --force, with --files if the conversation is rewound already.");
        }
        return kept || !result.missing().isEmpty() ? Invocation.FAILURE : Invocation.SUCCESS;
    }
}
