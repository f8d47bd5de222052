package dev.gyre.cli.terminal.question;

import dev.gyre.cli.terminal.dialog.Choice;
import dev.gyre.cli.terminal.dialog.Option;
import dev.gyre.cli.terminal.text.Line;
import dev.gyre.cli.terminal.text.Theme;
import dev.gyre.cli.terminal.view.DiffView;
import dev.gyre.internal.support.Texts;
import dev.gyre.permission.Decision;
import dev.gyre.permission.PermissionRequest;
import dev.gyre.permission.PermissionUpdate;
import dev.gyre.tool.Access;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The question about one call. It shows all that would run or change, however long that is. */
record PermissionQuestion(PermissionRequest request, Path project, PermissionUpdate.Destination rulesGoTo) {
    private static final String RULES_FILE = ".gyre/settings.local.json";

    private static final int MAX_REASON_LENGTH = 300;

    Choice<Decision> toChoice() {
        List<Option<Decision>> options = new ArrayList<>();
        options.add(Option.of("y", "Yes", Decision.allow()));
        if (!request.suggestions().isEmpty()) {
            options.add(always());
        }
        options.add(Option.of("n", "No", Decision.deny("The user said no.")));
        options.add(Option.withText(
                "t", "No, and tell the model why", words -> Decision.deny("The user said no: " + words)));
        String title = request.call().name() + target() + (request.agentId() == null ? "" : " (from a subagent)");
        return new Choice<>(question(), options, Approvals.INTERRUPT).about(Card.of(title, this::body));
    }

    private String question() {
        if (request.access() instanceof Access.Command command) {
            long lines = command.command().lines().count();
            return lines > 1 ? "Run this command of " + lines + " lines?" : "Run this command?";
        }
        return request.access() instanceof Access.Write ? "Make this change to" + target() + "?" : "Allow this call?";
    }

    private String target() {
        return switch (request.access()) {
            case Access.Write(Path path) -> " " + Line.of(Texts.relative(path.toString(), project));
            case Access.Command command
            when !command.folder().equals(project) ->
                " in " + Line.of(Texts.relative(command.folder().toString(), project));
            default -> "";
        };
    }

    private List<Line> body(int width) {
        List<Line> lines = new ArrayList<>();
        if (request.access() instanceof Access.Command command) {
            lines.addAll(verbatim(command.command(), width));
        } else if (!request.preview().isEmpty()) {
            lines.addAll(DiffView.render(request.preview(), width));
        } else {
            for (Map.Entry<String, JsonNode> field : request.call().input().properties()) {
                lines.addAll(verbatim(
                        field.getKey() + ": "
                                + field.getValue().stringValueOpt().orElseGet(field.getValue()::toString),
                        width));
            }
        }
        lines.add(Line.EMPTY);
        lines.addAll(
                Line.of(Texts.brief(reason(), MAX_REASON_LENGTH), Theme.DIM).wrap(width));
        return lines;
    }

    /** A reason that quotes the whole command need not repeat it. */
    private String reason() {
        String quote = request.access() instanceof Access.Command command ? "`" + command.command() + "`" : "";
        return !quote.isEmpty() && request.reason().startsWith(quote)
                ? "This command" + request.reason().substring(quote.length())
                : request.reason().replace("`" + project + "/", "`");
    }

    /** Only line feeds end lines, as for the shell. A carriage return is shown. */
    private static List<Line> verbatim(String text, int width) {
        return Stream.of(text.split("\n", -1))
                .flatMap(line -> Line.of(line).wrap(width).stream())
                .toList();
    }

    private Option<Decision> always() {
        List<PermissionUpdate> updates =
                request.suggestions().stream().map(this::lasting).toList();
        String label =
                "Always: " + updates.stream().map(PermissionQuestion::describe).collect(Collectors.joining("; "));
        boolean saved =
                updates.stream().anyMatch(update -> update.destination() != PermissionUpdate.Destination.SESSION);
        return Option.<Decision>of(
                        "a", Line.of(label).toString(), Decision.allow().withUpdates(updates))
                .explained(saved ? "saved in " + RULES_FILE : "until you leave");
    }

    private PermissionUpdate lasting(PermissionUpdate update) {
        return update instanceof PermissionUpdate.Rules rules
                ? new PermissionUpdate.Rules(rules.change(), rules.behavior(), rules.rules(), rulesGoTo)
                : update;
    }

    private static String describe(PermissionUpdate update) {
        return switch (update) {
            case PermissionUpdate.Rules rules -> "allow " + String.join(", ", rules.rules());
            case PermissionUpdate.Mode mode -> "switch to " + mode.mode().id();
            case PermissionUpdate.Directories folders ->
                "work in " + folders.directories().stream().map(Path::toString).collect(Collectors.joining(", "));
        };
    }
}
