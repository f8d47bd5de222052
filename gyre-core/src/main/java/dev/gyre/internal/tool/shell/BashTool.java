package dev.gyre.internal.tool.shell;

import static java.util.Objects.requireNonNullElse;

import dev.gyre.internal.output.Capture;
import dev.gyre.internal.sandbox.Sandbox;
import dev.gyre.internal.support.Json;
import dev.gyre.internal.support.Texts;
import dev.gyre.internal.tool.Input;
import dev.gyre.message.ToolSpec;
import dev.gyre.tool.Access;
import dev.gyre.tool.Action;
import dev.gyre.tool.Tool;
import dev.gyre.tool.ToolContext;
import dev.gyre.tool.ToolOutput;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.StringJoiner;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Runs a command in a new bash, in the folder where the last one ended. */
final class BashTool implements Tool {
    private static final String FOLDER_KEY = "shell.folder";
    private static final long DEFAULT_MILLIS = 120_000;
    private static final long MAX_MILLIS = 600_000;
    private static final long DEFAULT_JOB_MILLIS = 1_800_000;
    private static final long MAX_JOB_MILLIS = 7_200_000;
    private static final int DESCRIPTION_CHARS = 100;

    private static final String DESCRIPTION = """
            Runs a bash command and returns its output. The working folder carries over to the next call; variables \
            do not. There is no stdin or terminal, so use non-interactive flags. Long output is cut in the middle and \
            saved to a file. Join dependent steps with &&. Prefer the file tools for reading, searching and editing.""";

    private static final String SANDBOX_NOTE = """
             Commands run in a sandbox: unless the user widened it, they write only to the project and /tmp, and have \
            no network.""";

    private final Sandbox sandbox;
    private final Shells shells;
    private final Jobs jobs;
    private final ToolSpec spec;

    BashTool(Sandbox sandbox, Shells shells, Jobs jobs) {
        this.sandbox = sandbox;
        this.shells = shells;
        this.jobs = jobs;
        this.spec = specFor(sandbox);
    }

    @Override
    public ToolSpec spec() {
        return spec;
    }

    private static ToolSpec specFor(Sandbox sandbox) {
        ObjectNode schema = Json.object().put("type", "object");
        ObjectNode fields = schema.putObject("properties");
        fields.putObject("command").put("type", "string");
        field(fields, "timeout", "integer", "Milliseconds. Default 120000, at most 600000 (background: 7200000)");
        field(fields, "description", "string", "A few words, only if the command is hard to read");
        field(
                fields,
                "run_in_background",
                "boolean",
                "For servers and long jobs. Returns a task id and an output file to Read; you are told when it ends");
        boolean confined = !sandbox.equals(Sandbox.NONE);
        if (confined) {
            field(
                    fields,
                    "dangerouslyDisableSandbox",
                    "boolean",
                    "Asks to run unconfined, after the sandbox blocked it");
        }
        schema.putArray("required").add("command");
        return new ToolSpec("Bash", confined ? DESCRIPTION + SANDBOX_NOTE : DESCRIPTION, schema);
    }

    /** Beyond the longest command, whose own time-out keeps the output. */
    @Override
    public Duration timeout() {
        return Duration.ofMillis(MAX_MILLIS).plusMinutes(1);
    }

    @Override
    public Action prepare(ObjectNode json, ToolContext context) {
        Input input = new Input(json);
        String text = input.text("command");
        if (text.isBlank() || text.indexOf('\0') >= 0) {
            throw Input.invalid("command", "must not be empty or hold a NUL character");
        }
        boolean background = input.flag("run_in_background", false);
        Duration limit = limit(input.count("timeout", 0), background);
        String description = Texts.brief(input.optionalText("description").orElse(text), DESCRIPTION_CHARS);
        boolean sandboxed = sandbox.confines(text, input.flag("dangerouslyDisableSandbox", false));

        Path project = context.workspace().folder();
        Optional<JsonNode> recalled = context.recall(FOLDER_KEY);
        String last = recalled.isPresent() ? recalled.get().asString() : project.toString();
        boolean gone = !new File(last).isDirectory();
        Access.Command command = new Access.Command(text, gone ? project : Path.of(last), sandboxed, background);
        String note = gone ? "[" + last + " no longer exists, so the command ran in " + project + "]" : "";
        return new Action(command, () -> {
            if (!background) {
                return run(command, limit, note, context);
            }
            ToolOutput started = jobs.start(command, description, limit, context);
            return gone ? inFolder(started.withNote(note), project.toString()) : started;
        });
    }

    private ToolOutput run(Access.Command command, Duration limit, String folderNote, ToolContext context) {
        Capture capture = new Capture(context.resultLimit(), context::newOutputFile);
        Shell.Ending ending =
                shells.start(command, context.workspace(), capture).await(limit);

        String notes = notes(ending, limit, folderNote);
        String output =
                capture.finish(context.resultLimit() - notes.length() - 1).stripTrailing();
        String text = output.isEmpty() || notes.isEmpty() ? output.concat(notes) : output + "\n" + notes;
        ObjectNode details = Json.object()
                .put("interrupted", ending.cause() == Shell.Cause.INTERRUPTED)
                .put("timedOut", ending.cause() == Shell.Cause.TIMED_OUT)
                .put("sandboxed", command.sandboxed());
        if (ending.cause() == Shell.Cause.EXITED) {
            details.put("exitCode", ending.exitCode());
        }
        ToolOutput result = ToolOutput.of(text.isEmpty() ? "(no output)" : text).withDetails(details);

        // Only a move is stored, so that a command that ran beside another cannot undo the other's.
        String start = command.folder().toString();
        String end = requireNonNullElse(ending.folder(), start);
        if (!end.equals(start) || !folderNote.isEmpty()) {
            result = inFolder(result, end);
        }
        return ending.succeeded() ? result : result.asError();
    }

    private static String notes(Shell.Ending ending, Duration limit, String folderNote) {
        StringJoiner notes = new StringJoiner("\n");
        if (!folderNote.isEmpty()) {
            notes.add(folderNote);
        }
        if (ending.outputOpen()) {
            notes.add("[A process that it started is still running. To see such output, use run_in_background.]");
        }
        if (!ending.succeeded()) {
            notes.add(
                    switch (ending.cause()) {
                        case EXITED -> "Exit code " + ending.exitCode();
                        case TIMED_OUT -> "The command timed out after " + limit.toMillis() + " ms and was killed.";
                        case INTERRUPTED -> "The command was interrupted and killed.";
                    });
        }
        return notes.toString();
    }

    private static Duration limit(long millis, boolean background) {
        if (millis == 0) {
            return Duration.ofMillis(background ? DEFAULT_JOB_MILLIS : DEFAULT_MILLIS);
        }
        return Duration.ofMillis(Math.min(millis, background ? MAX_JOB_MILLIS : MAX_MILLIS));
    }

    private static ToolOutput inFolder(ToolOutput output, String folder) {
        return output.withState(FOLDER_KEY, JsonNodeFactory.instance.stringNode(folder));
    }

    private static void field(ObjectNode fields, String name, String type, String description) {
        fields.putObject(name).put("type", type).put("description", description);
    }
}
