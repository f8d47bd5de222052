package dev.gyre.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.Gyre;
import dev.gyre.cli.io.Invocation;
import dev.gyre.error.GyreException;
import dev.gyre.internal.settings.Settings;
import dev.gyre.internal.settings.SettingsOptions;
import dev.gyre.internal.store.PrivateFiles;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.undo.UndoSettings;
import dev.gyre.permission.SettingSource;
import dev.gyre.permission.Trust;
import dev.gyre.session.Retention;
import dev.gyre.session.SessionInfo;
import dev.gyre.transcript.SessionDetails;
import dev.gyre.transcript.SessionSummary;
import dev.gyre.undo.Checkpoint;
import dev.gyre.undo.TurnChanges;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads and tidies the stored sessions. Each annotated method is a subcommand. */
@Command(name = "sessions", description = "List, show, export, diff, delete and prune stored sessions.")
public final class SessionsCommand implements Callable<Integer> {
    private static final String LATEST = "The session. The default is this folder's latest.";
    private static final int DEFAULT_LIMIT = 20;

    private final Invocation invocation;
    private final SessionPrinter print;

    public SessionsCommand(Invocation invocation) {
        this.invocation = invocation;
        this.print = new SessionPrinter(invocation);
    }

    @Override
    public Integer call() {
        list(false, DEFAULT_LIMIT, false);
        return Invocation.SUCCESS;
    }

    @Command(description = "List this folder's sessions, the latest first.")
    void list(
            @Option(names = "--all", description = "Those of all folders.") boolean all,
            @Option(
                            names = "--limit",
                            paramLabel = "N",
                            defaultValue = "" + DEFAULT_LIMIT,
                            description = "How many, in place of ${DEFAULT-VALUE}.")
                    int limit,
            @Option(names = "--json", description = "One JSON object a line.") boolean json) {
        if (limit < 1) {
            throw new GyreException("--limit must be at least 1.");
        }
        try (Gyre gyre = invocation.gyre()) {
            List<SessionSummary> sessions = gyre.sessions().list(all ? null : invocation.folder(), limit);
            for (SessionSummary session : sessions) {
                SessionInfo info = session.info();
                if (json) {
                    print.json(toJson(info).put("title", session.title()));
                } else {
                    print.line(info.id() + "  " + SessionPrinter.time(info.changed()) + "  "
                            + (all ? info.folder() + "  " : "") + session.title());
                }
            }
            if (!json && (sessions.isEmpty() || sessions.size() == limit)) {
                invocation.warn(
                        sessions.isEmpty()
                                ? "No sessions are stored"
                                        + (all ? "." : " for this folder. Try `gyre sessions list --all`.")
                                : "These are the latest " + limit + ". `gyre sessions list --limit N` shows more.");
            }
        }
    }

    @Command(description = "Show a session's size, cost and user messages.")
    void show(
            @Parameters(arity = "0..1", paramLabel = "ID", description = LATEST) @Nullable String id,
            @Option(names = "--json", description = "As one JSON object.") boolean json) {
        try (Gyre gyre = invocation.gyre()) {
            SessionDetails details = gyre.sessions().show(chosen(gyre, id).id());
            SessionInfo info = details.info();
            Optional<BigDecimal> usd = details.bill().usd();
            if (json) {
                print.json(toJson(info)
                        .put("messages", details.messages())
                        .put("cost_usd", usd.orElse(null))
                        .set("checkpoints", Json.array(details.checkpoints(), SessionsCommand::toJson))
                        .set(
                                "damaged_lines",
                                Json.array(details.damagedLines(), JsonNodeFactory.instance::numberNode)));
                return;
            }
            print.line("Session   " + info.id());
            print.line("Project   " + info.folder());
            print.line("Changed   " + SessionPrinter.time(info.changed()));
            print.line("Size      " + details.messages() + " messages, " + info.size() + " bytes");
            print.line("Cost      "
                    + usd.map(dollars -> "$" + dollars.setScale(4, RoundingMode.HALF_UP))
                            .orElse("unknown"));
            if (!details.damagedLines().isEmpty()) {
                print.line("Damaged   lines " + details.damagedLines());
            }
            print.line("");
            print.checkpoints(details.checkpoints());
        }
    }

    @Command(description = "Write a session as Markdown.")
    void export(
            @Parameters(arity = "0..1", paramLabel = "ID", description = LATEST) @Nullable String id,
            @Option(
                            names = {"-o", "--output"},
                            paramLabel = "FILE",
                            description = "A new file, in place of standard output.")
                    @Nullable
                    Path output)
            throws IOException {
        try (Gyre gyre = invocation.gyre()) {
            String session = chosen(gyre, id).id();
            if (output == null) {
                gyre.sessions().exportMarkdown(session, print::text);
                return;
            }
            Path file = invocation.folder().resolve(output);
            if (Files.exists(file)) {
                throw new GyreException(file + " exists already. Choose another name.");
            }
            try (PrintStream out = new PrintStream(
                    new BufferedOutputStream(Files.newOutputStream(PrivateFiles.createFile(file))), false, UTF_8)) {
                gyre.sessions().exportMarkdown(session, out::print);
                if (out.checkError()) {
                    throw new GyreException("Cannot write all of " + file + ". Is the disk full?");
                }
            }
        }
    }

    @Command(description = "Show the files and lines that Gyre changed, turn by turn.")
    void diff(
            @Parameters(arity = "0..1", paramLabel = "ID", description = LATEST) @Nullable String id,
            @Option(
                            names = "--turn",
                            paramLabel = "N",
                            description = "Only this turn: its number, its message id, or 'last'.")
                    @Nullable
                    String turn,
            @Option(names = "--stat", description = "Only the summary.") boolean stat) {
        try (Gyre gyre = invocation.gyre()) {
            SessionInfo session = chosen(gyre, id);
            List<TurnChanges> turns = gyre.sessions().changes(session.id());
            Checkpoint only = turn == null
                    ? null
                    : SessionChoice.checkpoint(
                            turns.stream().map(TurnChanges::checkpoint).toList(), turn);
            for (int i = 0; i < turns.size(); i++) {
                TurnChanges changes = turns.get(i);
                if (only == null || only.equals(changes.checkpoint())) {
                    print.checkpoint(i + 1, changes.checkpoint());
                    print.line("  " + changes.summary());
                    print.omissions("not covered", session.folder(), changes.notCovered());
                    print.files(session.folder(), changes.files(), !stat);
                }
            }
        }
    }

    @Command(description = "Delete sessions for good.")
    int delete(@Parameters(arity = "1..*", paramLabel = "ID", description = "The sessions.") List<String> ids) {
        try (Gyre gyre = invocation.gyre()) {
            return deleteEach(gyre, ids);
        }
    }

    @Command(description = "Delete the spilled output and checkpoint copies that are past their retention.")
    int prune(
            @Option(
                            names = "--days",
                            paramLabel = "N",
                            description = "The age, in place of the setting retention.days.")
                    @Nullable
                    Integer days,
            @Option(
                            names = "--conversations",
                            description = "Also delete every session, of any folder, unchanged for --days.")
                    boolean conversations) {
        if (conversations && days == null) {
            throw new GyreException("--conversations needs --days, to say how old a session must be to be deleted.");
        }
        try (Gyre gyre = invocation.gyre()) {
            Retention retention = configuredRetention();
            if (days != null) {
                retention = new Retention(Duration.ofDays(days), retention.checkpointBytes());
            }
            gyre.sessions().prune(retention);
            print.line("Pruned the output and checkpoint copies that were unused for "
                    + retention.maxAge().toDays() + " days.");
            if (!conversations) {
                return Invocation.SUCCESS;
            }
            Instant cutOff = Instant.now().minus(retention.maxAge());
            return deleteEach(
                    gyre,
                    gyre.store().list(null).stream()
                            .filter(session -> session.changed().isBefore(cutOff))
                            .map(SessionInfo::id)
                            .toList());
        }
    }

    private Retention configuredRetention() {
        Settings settings = Settings.load(
                Workspaces.of(invocation),
                new SettingsOptions(Set.of(SettingSource.USER), List.of(), List.of(), Trust.UNTRUSTED));
        return new UndoSettings(settings::merged).retention();
    }

    private int deleteEach(Gyre gyre, List<String> ids) {
        int status = Invocation.SUCCESS;
        for (String id : ids) {
            try {
                gyre.sessions().delete(id);
                print.line("Deleted " + id);
            } catch (GyreException e) {
                status = invocation.fail(e);
            }
        }
        return status;
    }

    private SessionInfo chosen(Gyre gyre, @Nullable String id) {
        return SessionChoice.session(invocation, gyre.store(), id);
    }

    private static ObjectNode toJson(SessionInfo info) {
        return Json.object()
                .put("session_id", info.id())
                .put("cwd", info.folder().toString())
                .put("changed", info.changed().toString())
                .put("bytes", info.size());
    }

    private static ObjectNode toJson(Checkpoint checkpoint) {
        return Json.object()
                .put("message_id", checkpoint.messageId())
                .put("time", checkpoint.time().toString())
                .put("prompt", checkpoint.prompt())
                .put("undone", checkpoint.undone());
    }
}
