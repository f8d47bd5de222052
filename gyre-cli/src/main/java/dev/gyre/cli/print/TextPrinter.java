package dev.gyre.cli.print;

import static java.util.stream.Collectors.joining;

import dev.gyre.cli.flag.Flag;
import dev.gyre.cli.io.ControlCharacters;
import dev.gyre.cli.io.Invocation;
import dev.gyre.cli.io.StandardStreams;
import dev.gyre.event.Event;
import dev.gyre.event.Result;
import dev.gyre.internal.message.CallLabel;
import dev.gyre.permission.Denial;
import dev.gyre.permission.PermissionUpdate;

/** The text format: the answer alone on standard output, and whatever else the user must know on standard error. */
final class TextPrinter {
    private final Invocation invocation;

    TextPrinter(Invocation invocation) {
        this.invocation = invocation;
    }

    void print(Event event) {
        switch (event) {
            case Event.Denied(Denial denial) ->
                invocation.warn("Refused " + CallLabel.of(denial.call()) + ". " + denial.reason() + remedy(denial));
            case Event.Warning warning -> invocation.warn(warning.message());
            case Event.Retry retry ->
                invocation.warn("%s Trying again in %d s (%d of %d)."
                        .formatted(
                                retry.message(),
                                Math.ceilDiv(retry.delay().toMillis(), 1000),
                                retry.attempt(),
                                retry.maxRetries()));
            case Event.FromSubagent nested -> print(nested.event());
            case Result result when result.isError() -> result.errors().forEach(invocation::warn);
            case Result result
            when result.deferredCall() != null ->
                invocation.warn("%s is waiting for approval. Answer with: gyre -p --resume %s --approve (or --reject)"
                        .formatted(CallLabel.of(result.deferredCall()), result.sessionId()));
            case Result result -> printAnswer(result.text());
            default -> {}
        }
    }

    private void printAnswer(String answer) {
        boolean onTerminal = invocation.ownsProcess() && StandardStreams.outputIsDevice();
        invocation.out().print(onTerminal ? ControlCharacters.shown(answer) : answer);
        if (!answer.endsWith("\n")) {
            invocation.out().print('\n');
        }
    }

    private static String remedy(Denial denial) {
        String flags = denial.suggestions().stream().map(TextPrinter::flagFor).collect(joining(" or "));
        return flags.isEmpty() ? "" : " To allow it, pass " + flags;
    }

    private static String flagFor(PermissionUpdate update) {
        return switch (update) {
            case PermissionUpdate.Rules rules -> Flag.ALLOWED_TOOLS + " " + quoted(String.join(",", rules.rules()));
            case PermissionUpdate.Mode mode ->
                Flag.PERMISSION_MODE + " " + mode.mode().id();
            case PermissionUpdate.Directories folders ->
                Flag.ADD_DIR + " "
                        + folders.directories().stream()
                                .map(folder -> quoted(folder.toString()))
                                .collect(joining(" "));
        };
    }

    /** The user may paste this into a shell, and the model chose the words. */
    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
